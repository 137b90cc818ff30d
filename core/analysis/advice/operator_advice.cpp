#include "core/analysis/advice/advice.h"
#include "core/analysis/model/headline.h"
#include "core/analysis/model/operator_kinds.h"
#include "core/analysis/model/operator_types.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// Empty where it is not known.
std::string whyCostly(const OperatorType& type, const Result& result)
{
    const auto kind = kindOfOperator(type.type);
    const bool isOnNpu = type.placement == Placement::Npu;
    if (const auto operations = operationsOf(type, result); !operations.empty())
        return fmt::format(
            "The NPU has no such operation, so each becomes {} ({}), and each of those passes over the "
            "whole tensor.",
            formatCounted(operations.size(), kind == OperatorKind::Activation ? "elementwise operation" : "operation"),
            joined(operations, ", "));
    if (kind == OperatorKind::Depthwise && isOnNpu)
        return "Each output needs only one input channel, which leaves most of the NPU's multipliers idle.";
    if (kind == OperatorKind::Movement)
        return "It computes nothing, and only moves or converts data.";
    if (kind == OperatorKind::Activation || kind == OperatorKind::Elementwise)
        return "It reads and writes a whole tensor for one operation a value.";
    return {};
}

std::string remedyForType(const OperatorType& type, const Result& result)
{
    const auto& heaviest = result.layers[type.layers.front()].label;
    switch (kindOfOperator(type.type)) {
    case OperatorKind::Activation:
        return fmt::format(
            "Retrain with ReLU in place of {}: a ReLU is fused into the layer before it, and takes no time.",
            type.type);
    case OperatorKind::Depthwise:
        return "Merge the largest with the 1×1 convolutions after them into plain ones, starting with " + heaviest
            + ".";
    default:
        return fmt::format("Use fewer of them, or apply them to smaller tensors, starting with {}.", heaviest);
    }
}

} // namespace

std::vector<Advice> adviseOnOperatorTypes(const Result& result, double calls)
{
    std::vector<Advice> list;
    for (const auto& type : operatorTypesOf(result)) {
        if (!isCostly(type, result))
            continue;
        const auto& share = type.metrics[metric::share];
        const auto evidence =
            fmt::format("Its {} take{} {} of the time for {} of the arithmetic.",
                        type.count == 1 ? type.type + " operator" : formatCounted(type.count, type.type + " operator"),
                        type.count == 1 ? "s" : "", briefShare(share), briefShare(type.arithmeticShare));
        list.push_back({.id = finding::costlyOperatorType,
                        .title = describeShareOf(type, result),
                        .evidence = joined({evidence, whyCostly(type, result)}, " "),
                        .nextStep = remedyForType(type, result),
                        .gain = timeOfShare(result, share) * calls,
                        .view = ViewKind::Layers,
                        .runId = result.id,
                        .layers = type.layers,
                        .needs = Needs::Retraining});
    }
    return list;
}

} // namespace npuscope
