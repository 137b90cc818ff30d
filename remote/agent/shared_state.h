#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace npuscope::agent {

struct Sample {
    std::uint32_t model;
    std::int64_t nanoseconds;
};

/// Memory shared by the supervisor and one worker.
///
/// Samples pass through a single-producer, single-consumer ring here. Handing one over costs no system call, and a
/// sample that was finished outlives a crash of the worker.
class SharedState {
public:
    std::atomic<bool> stopRequested{false};
    /// The watchdog fires when this stands still.
    std::atomic<std::uint64_t> steps{0};
    /// Loading may compile a model, and has a longer time limit than an inference.
    std::atomic<bool> loading{true};
    /// All the work is done; whatever befalls the exit does not spoil it.
    std::atomic<bool> hasFinished{false};
    /// The model being worked on, which a crash is charged to.
    std::atomic<std::uint32_t> model{0};

    /// False when the ring is full.
    bool push(Sample sample)
    {
        const auto written = m_written.load(std::memory_order_relaxed);
        if (written - m_taken.load(std::memory_order_acquire) == capacity)
            return false;
        m_ring[written % capacity] = sample;
        m_written.store(written + 1, std::memory_order_release);
        return true;
    }

    template <typename Consumer>
    void drain(Consumer consume)
    {
        const auto first = m_taken.load(std::memory_order_relaxed);
        // A vendor library may have scribbled over the count; the bound keeps the supervisor safe.
        const auto count = std::min(m_written.load(std::memory_order_acquire) - first, capacity);
        for (std::uint64_t i = 0; i < count; ++i)
            consume(m_ring[(first + i) % capacity]);
        m_taken.store(first + count, std::memory_order_release);
    }

private:
    static constexpr std::uint64_t capacity = 16384;
    std::atomic<std::uint64_t> m_written{0};
    std::atomic<std::uint64_t> m_taken{0};
    std::array<Sample, capacity> m_ring{};
};

} // namespace npuscope::agent
