#pragma once

#include "core/analysis/result.h"

/// What follows from counts and times, whatever their source, for the NPU that `NpuSpec` describes.
namespace npuscope {

void addDerivedMetrics(Result& result);

/// Sets a layer's MAC and memory use from its cycles, MACs and bytes.
void addLayerUtilization(Metrics& metrics, const Value& macsPerCycle, const NpuSpec& npu);

/// A use of the MACs or of a memory that is over 100 %.
struct ImpossibleFigure {
    /// As in "MAC use".
    std::string name;
    double percent = 0;
};

/// For a model or a layer.
std::vector<ImpossibleFigure> impossibleFigures(const Metrics& metrics, const NpuSpec& npu);

/// From the utilisation of the MACs and of each memory, for a model or a layer. Unknown if any of them is impossible.
Limit judgeLimit(const Metrics& metrics, const NpuSpec& npu);

} // namespace npuscope
