#include "core/figures/layer_colours.h"

#include "core/figures/captions.h"
#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {
namespace {

/// The runtimes, the compilers and the command stream each spell the operators in their own way.
Meaning kindOf(const std::string& type)
{
    const auto name = lowered(type);
    const auto hasAny = [&](std::initializer_list<const char*> parts) {
        return std::ranges::any_of(parts, [&](const char* part) { return contains(name, part); });
    };
    if (hasAny({"depthwise"}))
        return Meaning::Depthwise;
    if (hasAny({"conv", "fully", "gemm", "matmul", "innerproduct"}) && !hasAny({"convert"}))
        return Meaning::Convolution;
    if (hasAny({"pool", "mean", "reduce"}))
        return Meaning::Pooling;
    return hasAny({"add", "sub", "mul", "min", "max", "relu", "abs", "clz", "sh", "logistic", "tanh", "eltwise",
                   "sigmoid", "clip", "batchnorm"})
            && !hasAny({"shape", "pad"})
        ? Meaning::Elementwise
        : Meaning::OtherKind;
}

Meaning efficiencyOf(const Layer& layer)
{
    const double use = layer.metrics[metric::macUtilization].orZero();
    if (layer.metrics[metric::macCount].orZero() == 0 || !layer.metrics[metric::macUtilization])
        return Meaning::OtherKind;
    if (use < 5)
        return Meaning::UseLowest;
    if (use < 20)
        return Meaning::UseLow;
    return use < 50 ? Meaning::UseFair : Meaning::UseHigh;
}

} // namespace

Meaning meaningOf(const Layer& layer, FlameColour colour)
{
    if (layer.level == Layer::Level::Model)
        return Meaning::Whole;
    if (layer.level == Layer::Level::Remainder)
        return Meaning::Remainder;
    const bool isPartition = layer.level == Layer::Level::Node && layer.placement != Placement::Cpu;
    if (colour == FlameColour::Kind && !isPartition)
        return kindOf(layer.type);
    if (colour == FlameColour::Efficiency && layer.placement == Placement::Npu)
        return isPartition ? Meaning::Whole : efficiencyOf(layer);
    return meaningOf(layer.placement);
}

std::vector<LegendEntry> legendOf(FlameColour colour)
{
    const LegendEntry remainder{"Not attributed", Meaning::Remainder};
    const LegendEntry gpu{"GPU", Meaning::Gpu};
    const LegendEntry delegate{"Delegate", Meaning::Delegate};
    if (colour == FlameColour::Kind) {
        return {{"NPU", Meaning::Npu},
                gpu,
                delegate,
                {"Convolution", Meaning::Convolution},
                {"Depthwise", Meaning::Depthwise},
                {"Pooling", Meaning::Pooling},
                {"Elementwise", Meaning::Elementwise},
                {"Other", Meaning::OtherKind},
                remainder};
    }
    if (colour == FlameColour::Efficiency) {
        return {{"MAC use under 5 %", Meaning::UseLowest},
                {"5–20 %", Meaning::UseLow},
                {"20–50 %", Meaning::UseFair},
                {"over 50 %", Meaning::UseHigh},
                {"No MACs", Meaning::OtherKind},
                gpu,
                delegate,
                {"CPU", Meaning::Cpu},
                remainder};
    }
    return {{"NPU", Meaning::Npu}, gpu, delegate, {"CPU", Meaning::Cpu}, remainder};
}

} // namespace npuscope
