#pragma once

#include "core/run/settings.h"

namespace npuscope {

/// What one worker process is to do.
struct PlannedPass {
    PassKind kind = PassKind::Latency;
    std::int64_t runs = 0;
    std::optional<double> seconds;
    /// The NPU's events to count.
    std::vector<int> events;
};

/// Enough inferences to tell stale counts from a chance repeat.
constexpr int fewestObservations = 6;
/// A slow model's parts settle in few runs, and nobody should wait minutes for them.
constexpr double longestObservationSeconds = 3;

/// How many inferences a pass that looks inside the model takes.
int observationCount(const RunSettings& settings);
PlannedPass nodesPass(const RunSettings& settings);

/// The processes that carry out `settings`, in order. Latency comes before the `observations`, for the quickest first
/// result, unless it goes on until stopped.
std::vector<PlannedPass> planPasses(const RunSettings& settings, std::vector<PlannedPass> observations);

} // namespace npuscope
