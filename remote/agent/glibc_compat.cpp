#include <cstdint>

#include <sys/random.h>

/// Debian's static C++ library refers to arc4random, which glibc has only from 2.36. Defining it here lets the
/// agent start on boards with an older glibc.
extern "C" std::uint32_t arc4random() noexcept
{
    std::uint32_t value = 0;
    return getrandom(&value, sizeof value, 0) == sizeof value ? value : 0;
}

// From 2.38, glibc's headers send strtol and its kin to C23 versions, which differ only in accepting "0b".
#if __GLIBC_PREREQ(2, 38)
#define FORWARD_TO_OLD(Type, name)                                                                                     \
    Type name##Old(const char*, char**, int) asm(#name);                                                               \
    Type name##C23(const char*, char**, int) asm("__isoc23_" #name);                                                   \
    Type name##C23(const char* text, char** end, int base)                                                             \
    {                                                                                                                  \
        return name##Old(text, end, base);                                                                             \
    }

FORWARD_TO_OLD(long, strtol)
FORWARD_TO_OLD(long long, strtoll)
FORWARD_TO_OLD(unsigned long, strtoul)
FORWARD_TO_OLD(unsigned long long, strtoull)
#endif
