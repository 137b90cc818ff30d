#include "remote/jobs/pass_plan.h"

#include <algorithm>
#include <limits>

namespace npuscope {
namespace {

/// Medians differ more between processes than within one, so one process would understate the spread.
constexpr int latencyProcesses = 5;

std::vector<PlannedPass> planLatency(const RunSettings& settings)
{
    constexpr auto endless = std::numeric_limits<std::int64_t>::max();
    if (settings.untilStopped)
        return {{PassKind::Latency, endless}};
    if (settings.seconds > 0) {
        // A slow pace may leave fewer rounds than processes.
        const double rounds = settings.rate > 0 ? settings.seconds * settings.rate : latencyProcesses;
        const auto processes = static_cast<int>(std::clamp<double>(rounds, 1, latencyProcesses));
        return std::vector<PlannedPass>(processes, {PassKind::Latency, endless, settings.seconds / processes});
    }
    const int processes = std::min(settings.runs, latencyProcesses);
    std::vector<PlannedPass> passes;
    passes.reserve(processes);
    for (int process = 0; process < processes; ++process)
        passes.push_back(
            {PassKind::Latency, settings.runs / processes + (process < settings.runs % processes ? 1 : 0)});
    return passes;
}

} // namespace

int observationCount(const RunSettings& settings)
{
    constexpr int mostObservations = 30;
    return std::clamp(settings.runs / latencyProcesses, fewestObservations, mostObservations);
}

PlannedPass nodesPass(const RunSettings& settings)
{
    return {PassKind::Nodes, observationCount(settings), longestObservationSeconds};
}

std::vector<PlannedPass> planPasses(const RunSettings& settings, std::vector<PlannedPass> observations)
{
    auto passes = std::move(observations);
    if (settings.wants(PassKind::Latency)) {
        const auto latency = planLatency(settings);
        passes.insert(settings.untilStopped ? passes.end() : passes.begin(), latency.begin(), latency.end());
    }
    return passes;
}

} // namespace npuscope
