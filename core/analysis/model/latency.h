#pragma once

#include "core/analysis/result.h"

namespace npuscope {

constexpr double nanosecondsPerMillisecond = 1e6;

/// Adds wall times, load time and the samples' shape, from the latency passes alone and without suspected failures.
void addLatency(Result& result, const Run& run);

/// The times of all passes of one kind, in ms.
std::vector<double> millisecondsOf(const Run& run, PassKind passKind);

} // namespace npuscope
