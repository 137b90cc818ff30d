#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// Adds Vela's figures. In a run that measured nothing they also stand in for the NPU's cycles and bus traffic.
void addEstimate(Result& result, const Run& run);

/// The operators that stay on the CPU, with the compiler's reasons where it gave any.
std::vector<CpuOperator> cpuOperatorsOf(const Run& run);

/// Whether Vela's estimate shows the NPU to have no operator at all. One with only copies may take no cycles.
bool isAllLeftToTheCpu(const Run& run);

/// Why that is. `model` is null where it is not at hand.
Problem nothingForTheNpu(const std::string& name, const ModelInfo* model, const std::vector<CpuOperator>& operators);

} // namespace npuscope
