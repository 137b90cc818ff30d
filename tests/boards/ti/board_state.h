#pragma once

#include "tests/boards/ti/c7x_model.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

/// What the TI stand-in libraries know of the board that they run on.
namespace npuscope::standin {

/// Paths on the board. The scripts in programs/ name them too.
constexpr const char* clockFile = "/run/stand-in/c7x-hz";
constexpr const char* busyUntilFile = "/run/stand-in/c7x-busy-until";
constexpr const char* demoPidFile = "/var/run/edgeai-gui-app.pid";

inline std::string environment(const char* name, const char* fallback = "")
{
    const char* value = std::getenv(name);
    return value ? value : fallback;
}

inline std::string onBoard(const std::string& path)
{
    return environment("NPUSCOPE_SYSROOT") + path;
}

/// Zero when the board has no such file.
inline std::uint64_t numberIn(const char* path)
{
    char text[32] = {};
    if (std::FILE* file = std::fopen(onBoard(path).c_str(), "re")) {
        static_cast<void>(std::fread(text, 1, sizeof text - 1, file));
        static_cast<void>(std::fclose(file));
    }
    return std::strtoull(text, nullptr, 10);
}

inline std::uint64_t monotonicNs()
{
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1'000'000'000ULL + time.tv_nsec;
}

/// For a misuse that a real board might punish only now and then.
inline void require(bool condition, const std::string& rule)
{
    if (condition)
        return;
    static_cast<void>(std::fprintf(stderr, "TI stand-in: %s\n", rule.c_str()));
    std::abort();
}

} // namespace npuscope::standin
