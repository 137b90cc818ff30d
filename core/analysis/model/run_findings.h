#pragma once

#include "core/accelerators/ethos/counters.h"

namespace npuscope {

/// Adds an error for each thing that went wrong: problems that the host saw, and passes that failed.
void addFailures(Result& result, const Run& run);

/// The error or warning that the counts call for, if any.
std::optional<Finding> judgeNpuHealth(const NpuHealth& health, RunSource source);

/// Adds what a reader must know so as not to misread the metrics, which must be in place.
void addCaveats(Result& result, const Run& run, const NpuHealth& health);

/// Says so if the run did not reach its end. Its status must be in place.
void addIncompleteness(Result& result, const Run& run);

/// A note with a remedy is a warning.
void addNotes(Result& result, const Run& run);

} // namespace npuscope
