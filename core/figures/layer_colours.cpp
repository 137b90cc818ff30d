#include "core/figures/layer_colours.h"

#include "core/analysis/model/operator_kinds.h"
#include "core/figures/captions.h"

namespace npuscope {
namespace {

Meaning kindOf(const std::string& type)
{
    switch (kindOfOperator(type)) {
    case OperatorKind::Convolution:
        return Meaning::Convolution;
    case OperatorKind::Depthwise:
        return Meaning::Depthwise;
    case OperatorKind::Pooling:
        return Meaning::Pooling;
    case OperatorKind::Activation:
    case OperatorKind::Elementwise:
        return Meaning::Elementwise;
    default:
        return Meaning::OtherKind;
    }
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
