#include "remote/agent/core_pace.h"

#include <algorithm>
#include <array>
#include <chrono>

namespace npuscope::agent {
namespace {

/// Runs are compared by these loops' times, so a change to either needs new field names.
constexpr int iterations = 8000;

/// Keeps the compiler from folding or vectorising the work on `value`.
void pin(std::uint64_t& value)
{
    asm volatile("" : "+r"(value));
}

void serialLoop()
{
    std::uint64_t value = 3;
    for (int step = 0; step < iterations; ++step) {
        value = value * value + 1;
        pin(value);
    }
}

void parallelLoop()
{
    std::array<std::uint64_t, 8> values{};
    for (int step = 0; step < iterations; ++step) {
#pragma GCC unroll 8
        for (auto& value : values) {
            value = (value + 7) ^ 5U;
            pin(value);
        }
    }
}

std::int64_t medianNanoseconds(void (*loop)())
{
    std::array<std::int64_t, 15> times{};
    for (auto& time : times) {
        const auto start = std::chrono::steady_clock::now();
        loop();
        time = std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

Event measureCorePace()
{
    return Event("pace",
                 {{"serial_ns", medianNanoseconds(serialLoop)}, {"parallel_ns", medianNanoseconds(parallelLoop)}});
}

} // namespace npuscope::agent
