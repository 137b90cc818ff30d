#include <sys/syscall.h>
#include <unistd.h>

/// Replaces the C library's clone() under ThreadSanitizer. QProcess starts a child that shares the parent's memory,
/// which the sanitizer takes for a fork and aborts on. QProcess, the only caller, always asks for a process descriptor.
extern "C" int clone(int (*run)(void*), void* /*stack*/, int /*flags*/, void* argument, int* descriptor)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(run(argument));
    if (child > 0)
        *descriptor = static_cast<int>(syscall(SYS_pidfd_open, child, 0));
    return child;
}
