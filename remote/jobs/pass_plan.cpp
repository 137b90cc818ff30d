#include "remote/jobs/pass_plan.h"

#include "core/accelerators/ethos/pmu_events.h"

#include <algorithm>
#include <limits>

namespace npuscope {
namespace {

/// Medians differ more between processes than within one, so one process would understate the spread.
constexpr int latencyProcesses = 5;
/// Enough to tell stale counts from a chance repeat.
constexpr int fewestObservations = 6;
constexpr int mostObservations = 30;
/// Each trace is thousands of lines of text.
constexpr int mostTraces = 10;
constexpr int mostTables = 20;
/// A slow model's node times settle in few runs; nobody should wait minutes for them.
constexpr double longestNodePassSeconds = 3;

std::vector<PlannedPass> planLatency(const RunSettings& settings)
{
    constexpr auto endless = std::numeric_limits<std::int64_t>::max();
    if (settings.untilStopped)
        return {{"latency", endless}};
    if (settings.seconds > 0) {
        // A slow pace may leave fewer rounds than processes.
        const double rounds = settings.rate > 0 ? settings.seconds * settings.rate : latencyProcesses;
        const auto processes = static_cast<int>(std::clamp<double>(rounds, 1, latencyProcesses));
        return std::vector<PlannedPass>(processes, {"latency", endless, settings.seconds / processes});
    }
    const int processes = std::min(settings.runs, latencyProcesses);
    std::vector<PlannedPass> passes;
    passes.reserve(processes);
    for (int process = 0; process < processes; ++process)
        passes.push_back({"latency", settings.runs / processes + (process < settings.runs % processes ? 1 : 0)});
    return passes;
}

} // namespace

std::vector<PlannedPass> planPasses(const RunSettings& settings, Accelerator accelerator)
{
    const int observations = std::clamp(settings.runs / latencyProcesses, fewestObservations, mostObservations);
    std::vector<PlannedPass> passes;
    if (accelerator == Accelerator::EthosU) {
        for (auto& events :
             settings.wants("counters") ? pmu::schedule(settings.events) : std::vector<std::vector<int>>{})
            passes.push_back({"counters", observations, std::nullopt, std::move(events)});
        if (passes.empty())
            passes.push_back({"counters", fewestObservations, std::nullopt, {pmu::active, pmu::idle}});
    }
    if (accelerator == Accelerator::Tidl && settings.wants("counters"))
        passes.push_back({"counters", observations, longestNodePassSeconds});
    if (settings.wants("nodes") || accelerator == Accelerator::Other)
        passes.push_back({"nodes", observations, longestNodePassSeconds});
    if (settings.wants("layers") && accelerator == Accelerator::EthosU)
        passes.push_back({"layers", std::min(observations, mostTraces)});
    if (settings.wants("layers") && accelerator == Accelerator::Tidl)
        passes.push_back({"layers", std::min(observations, mostTables)});
    if (settings.wants("latency")) {
        const auto latency = planLatency(settings);
        passes.insert(settings.untilStopped ? passes.end() : passes.begin(), latency.begin(), latency.end());
    }
    return passes;
}

Json ethosDelegateOptions(const PlannedPass& pass, std::size_t traceRecords)
{
    // The delegate takes decimal indexes and lower-case booleans; anything else it misreads or refuses.
    Json options = Json::Object{};
    if (pass.kind == "counters" || pass.kind == "layers")
        options.set("enable_cycle_counter", "true");
    if (pass.kind == "layers")
        options.set("enable_profiling", "true").set("profiling_buffer_size", std::to_string(traceRecords));
    for (std::size_t slot = 0; slot < pass.events.size(); ++slot)
        options.set("pmu_event" + std::to_string(slot), std::to_string(pass.events[slot]));
    return options;
}

} // namespace npuscope
