#pragma once

#include "core/analysis/result.h"
#include "core/figures/table.h"

namespace npuscope {

/// Every PMU event that has a count.
Table countersTable(const Result& result);

/// Estimate and measurement for each layer that has both, largest difference first.
Table disagreementsTable(const Result& result);

/// Each operator that stays on the CPU, with the compiler's reasons.
Table cpuOperatorsTable(const Result& result);

} // namespace npuscope
