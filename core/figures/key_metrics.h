#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// The dozen available figures that say most about a run, the most telling first.
std::vector<Metric> keyMetrics(const Result& result);

} // namespace npuscope
