#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// Adds Vela's figures. In a run that measured nothing they also stand in for the NPU's cycles and bus traffic.
void addEstimate(Result& result, const Run& run);

/// The operators that stay on the CPU, with the compiler's reasons where it gave any.
std::vector<CpuOperator> cpuOperatorsOf(const Run& run);

} // namespace npuscope
