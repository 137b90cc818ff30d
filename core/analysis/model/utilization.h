#pragma once

#include "core/analysis/result.h"

/// What follows from counts and times, whatever their source, for the NPU that `NpuSpec` describes.
namespace npuscope {

void addDerivedMetrics(Result& result);

/// Sets a layer's MAC and memory use from its cycles, MACs and bytes.
void addLayerUtilization(Metrics& metrics, const Value& macsPerCycle, const NpuSpec& npu);

/// From the utilisation of the MACs and of each memory, for a model or a layer.
Limit judgeLimit(const Metrics& metrics, const NpuSpec& npu);

} // namespace npuscope
