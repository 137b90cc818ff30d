#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// NXP's delegate reports success whatever the NPU did. A failed inference shows only in its counts: zeros on older
/// kernels, the previous inference's on newer ones.
struct NpuHealth {
    std::size_t inferences = 0;
    std::size_t zeroed = 0;
    /// Inferences that repeat the three before them. A repeat or two happen by chance on a healthy board.
    std::size_t stale = 0;
};

NpuHealth checkNpuHealth(const Run& run);

/// In ms: no inference on the run's board can be quicker if the NPU does its work. 0 until cycles have been counted.
double leastNpuTime(const Run& run);

/// Adds the cycle counter and each counted event, as means per inference over all `ethos-u` operators.
void addCounts(Result& result, const Run& run);

/// Active and idle cycles are parts of the cycle counter, so together they cannot exceed it.
std::optional<Finding> checkCounterConsistency(const Metrics& metrics, bool canBeRelabelled);

} // namespace npuscope
