#pragma once

#include "core/analysis/result.h"

/// A runtime may report success for an inference that its accelerator gave up on. Where nothing else is observed, such
/// an inference shows only by being quicker than the accelerator's own work.
namespace npuscope {

/// How many of the pass's inferences took less than `shortestSoundTime`, in ms.
std::size_t countSuspects(const Pass& pass, double shortestSoundTime);

/// Adds a finding if there are any. Returns why none of the run's times may be shown; empty if they may.
std::string addSuspectedFailures(Result& result, const Run& run);

} // namespace npuscope
