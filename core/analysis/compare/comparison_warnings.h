#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// A sentence for each difference between two runs, and each flaw in either, that could pass for a change in speed.
std::vector<std::string> comparisonWarnings(const Result& baseline, const Result& candidate);

/// Both ran on the same processor, whose pace they measured.
bool followOnePace(const Result& baseline, const Result& candidate);

} // namespace npuscope
