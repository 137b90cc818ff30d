#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// Adds an error for each problem that the host saw.
void addProblems(Result& result, const Run& run);

/// Adds what a reader must know so as not to misread the metrics, which must be in place.
void addCaveats(Result& result, const Run& run);

/// Says so if the run did not reach its end. Its status must be in place.
void addIncompleteness(Result& result, const Run& run);

/// A note with a remedy is a warning.
void addNotes(Result& result, const Run& run);

} // namespace npuscope
