#include "core/accelerators/ethos/npu_inferences.h"

#include "core/accelerators/ethos/pmu_events.h"
#include "core/events/limits.h"

#include <algorithm>
#include <cmath>

namespace npuscope {

static_assert(NpuReading{}.counts.size() == pmu::countersPerPass);

std::span<const TraceRecord> NpuInferences::traceOf(const NpuReading& reading) const
{
    if (reading.trace == 0)
        return {};
    return m_traces[reading.trace - 1];
}

void NpuInferences::addReading()
{
    // A vector that grows holds its elements twice for a moment, while room that is never touched costs no memory.
    constexpr std::size_t many = 1U << 17U;
    if (m_readings.size() == many)
        m_readings.reserve(limits::samples);
    m_readings.emplace_back();
}

void NpuInferences::addRecord(const TraceRecord& record)
{
    if (auto& reading = lastReading(); reading.trace == 0) {
        // One model's traces are about equally long.
        std::size_t expected = 0;
        if (!m_traces.empty()) {
            m_traces.back().shrink_to_fit();
            expected = m_traces.back().size();
        }
        m_traces.emplace_back().reserve(expected);
        reading.trace = static_cast<std::uint32_t>(m_traces.size());
    }
    m_traces.back().push_back(record);
}

void NpuInferences::endInference()
{
    if (m_readings.size() > (m_ends.empty() ? 0 : m_ends.back()))
        m_ends.push_back(m_readings.size());
}

double cycleSpread(const NpuInferences& inferences)
{
    double fewest = HUGE_VAL;
    double most = 0;
    for (const auto inference : inferences) {
        double cycles = 0;
        for (const auto& reading : inference)
            cycles += static_cast<double>(reading.cycles);
        fewest = cycles > 0 ? std::min(fewest, cycles) : fewest;
        most = std::max(most, cycles);
    }
    return std::max(1.0, most / fewest);
}

} // namespace npuscope
