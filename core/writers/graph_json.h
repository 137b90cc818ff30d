#pragma once

#include "core/analysis/result.h"

/// The `graph` and `operator_types` of a run in the JSON report.
namespace npuscope {

Json graphAsJson(const Result& result);
Json operatorTypesAsJson(const Result& result);

} // namespace npuscope
