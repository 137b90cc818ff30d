#include "remote/jobs/backends/ethos/ethos_execution.h"

#include "core/accelerators/ethos/board_facts.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/accelerators/ethos/state.h"

#include <algorithm>
#include <cmath>

namespace npuscope {

EthosExecution::EthosExecution(const ModelInfo& compiled, const Run& run)
    : m_sharesWeights(sharesWeightsInProcess(run.board))
{
    const auto isTimeout = [](const auto& option) { return option.first == "timeout"; };
    if (std::ranges::none_of(run.settings.delegateOptions, isTimeout))
        m_timeoutNanoseconds = std::llround(run.settings.timeoutSeconds * 1e9);
    // The firmware keeps a record for each change of position or status, and can overrun a buffer that is full.
    for (const auto& partition : compiled.partitions)
        m_traceRecords += partition.payload.size() / 4;
}

std::vector<PlannedPass> EthosExecution::planObservations(const RunSettings& settings) const
{
    // Each trace is thousands of lines of text.
    constexpr int mostTraces = 10;
    std::vector<PlannedPass> passes;
    if (settings.wants(PassKind::Counters)) {
        for (auto& events : pmu::schedule(settings.events))
            passes.push_back({PassKind::Counters, observationCount(settings), std::nullopt, std::move(events)});
    }
    // Only its counts show whether the NPU really did the work, so some are taken even if none were asked for.
    if (passes.empty())
        passes.push_back({PassKind::Counters, fewestObservations, std::nullopt, {pmu::active, pmu::idle}});
    if (settings.wants(PassKind::Nodes))
        passes.push_back(nodesPass(settings));
    if (settings.wants(PassKind::Layers))
        passes.push_back({PassKind::Layers, std::min(observationCount(settings), mostTraces)});
    return passes;
}

void EthosExecution::adaptRequest(Json& entry, const PlannedPass& pass) const
{
    // The delegate takes decimal indexes and lower-case booleans; anything else it misreads or refuses.
    auto options = entry["delegate_options"];
    if (m_timeoutNanoseconds > 0)
        options.set("timeout", std::to_string(m_timeoutNanoseconds));
    if (pass.kind == PassKind::Counters || pass.kind == PassKind::Layers)
        options.set("enable_cycle_counter", "true");
    if (pass.kind == PassKind::Layers)
        options.set("enable_profiling", "true").set("profiling_buffer_size", std::to_string(m_traceRecords));
    for (std::size_t slot = 0; slot < pass.events.size(); ++slot)
        options.set("pmu_event" + std::to_string(slot), std::to_string(pass.events[slot]));
    entry.set("delegate_options", std::move(options));
}

WorkerHandling EthosExecution::handlingOf(const PlannedPass& pass) const
{
    // The newer kernel interface piles traces up for as long as an interpreter lives.
    return {.reloads = pass.kind == PassKind::Layers, .watchdogSlackSeconds = m_timeoutNanoseconds > 0 ? 1.0 : 0.0};
}

bool EthosExecution::needsOwnProcess() const
{
    return m_sharesWeights || Execution::needsOwnProcess();
}

bool EthosExecution::wantsPassAgain(const Run& run)
{
    const auto readings = ethosState(run).passes.back().inferences.readings();
    if (std::ranges::none_of(readings, &NpuReading::traceOverflowed))
        return false;
    m_traceRecords *= 4;
    return true;
}

} // namespace npuscope
