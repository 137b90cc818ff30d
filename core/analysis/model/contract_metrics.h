#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// Adds, as unavailable, each metric that every report of a model has, with the reason why it may stay so.
/// A `commonReason` that is not empty holds for all of them.
void addContractMetrics(Result& result, const Run& run, const std::string& commonReason);

} // namespace npuscope
