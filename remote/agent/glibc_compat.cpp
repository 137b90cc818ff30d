#include <cstdint>

#include <sys/random.h>

/// Debian's static C++ library refers to arc4random, which glibc has only from 2.36. Defining it here lets the
/// agent start on boards with an older glibc.
extern "C" std::uint32_t arc4random() noexcept
{
    std::uint32_t value = 0;
    return getrandom(&value, sizeof value, 0) == sizeof value ? value : 0;
}
