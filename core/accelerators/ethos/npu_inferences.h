#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace npuscope {

/// One poll of the NPU by its firmware.
struct TraceRecord {
    std::uint64_t cycles = 0;
    /// Byte position in the command stream.
    std::uint32_t qread = 0;
    std::uint32_t status = 0;
};

/// What NXP's delegate printed for one run of one `ethos-u` operator. A log holds millions, so it owns no memory.
struct NpuReading {
    std::array<std::uint64_t, 4> counts{};
    /// 0 without `hasCycles`.
    std::uint64_t cycles = 0;
    /// Which trace of its NpuInferences it has, from 1; 0 for none.
    std::uint32_t trace = 0;
    bool hasCounts = false;
    bool hasCycles = false;
    /// The delegate was tracing, whether or not the operator left a record.
    bool isTraced = false;
    bool traceOverflowed = false;
};

/// One reading for each `ethos-u` operator.
using NpuInference = std::span<const NpuReading>;

/// A pass's readings, as a range of inferences. A board marks where each ends; a log's are taken in equal groups.
class NpuInferences {
public:
    struct Iterator {
        using value_type = NpuInference;
        using difference_type = std::ptrdiff_t;

        NpuInference operator*() const { return (*list)[index]; }
        Iterator& operator++()
        {
            ++index;
            return *this;
        }
        Iterator operator++(int) { return {list, index++}; }
        bool operator==(const Iterator&) const = default;

        const NpuInferences* list = nullptr;
        std::size_t index = 0;
    };

    std::size_t size() const { return isLogged() ? m_readings.size() / m_groupSize : m_ends.size(); }
    bool empty() const { return size() == 0; }
    Iterator begin() const { return {this, 0}; }
    Iterator end() const { return {this, size()}; }
    NpuInference operator[](std::size_t index) const
    {
        if (isLogged())
            return readings().subspan(index * m_groupSize, m_groupSize);
        const auto first = index == 0 ? 0 : m_ends[index - 1];
        return readings().subspan(first, m_ends[index] - first);
    }

    std::span<const NpuReading> readings() const { return m_readings; }
    /// As printed: with the junk first record, and with earlier runs where the kernel accumulates them.
    std::span<const TraceRecord> traceOf(const NpuReading& reading) const;
    bool hasTraces() const { return !m_traces.empty() || (!m_readings.empty() && m_readings.front().isTraced); }
    bool isLogged() const { return m_groupSize > 0; }

    void addReading();
    /// These two need a reading.
    NpuReading& lastReading() { return m_readings.back(); }
    void addRecord(const TraceRecord& record);

    /// Makes an inference of the readings since the last one, if there are any.
    void endInference();
    /// Takes every `operators` readings as an inference, and leaves out the remainder.
    void groupEvery(std::size_t operators) { m_groupSize = operators; }

private:
    std::vector<NpuReading> m_readings;
    std::vector<std::vector<TraceRecord>> m_traces;
    std::vector<std::size_t> m_ends;
    std::size_t m_groupSize = 0;
};

/// The most cycles that one inference took over the fewest; 1 without two to compare.
double cycleSpread(const NpuInferences& inferences);

} // namespace npuscope
