#include "core/analysis/model/operator_types.h"

#include "core/analysis/model/layer_tree.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

const NodeInfo* sourceNodeOf(const Result& result, const Layer& layer)
{
    return layer.operators.size() == 1 && !isWholePartition(layer) ? &result.sourceModel->nodes[layer.operators[0]]
                                                                   : nullptr;
}

/// What a compiler has added stays apart from the model's own operators.
const std::string& typeOfLayer(const Result& result, const Layer& layer)
{
    if (const auto* node = sourceNodeOf(result, layer))
        return node->type;
    return isAddedByCompiler(layer) ? layer.name : layer.type;
}

/// Unset where neither the model nor the layer tells.
std::optional<double> arithmeticOf(const Result& result, const Layer& layer)
{
    const auto* node = sourceNodeOf(result, layer);
    const auto& counted = layer.metrics[metric::macCount];
    auto macs = node ? node->macs : std::nullopt;
    if (!macs && counted)
        macs = *counted;
    if (!macs || !node)
        return macs;
    return std::max(*macs, elementsIn(node->outputShape).value_or(0));
}

void addArithmeticShares(std::vector<OperatorType>& types, const Result& result)
{
    constexpr double mostUnknownShare = 10;
    std::vector<double> sums(types.size());
    std::vector<bool> isKnown(types.size(), true);
    double all = 0;
    double unknownShare = 0;
    for (std::size_t index = 0; index < types.size(); ++index) {
        for (const int layer : types[index].layers) {
            const auto amount = arithmeticOf(result, result.layers[layer]);
            sums[index] += amount.value_or(0);
            isKnown[index] = isKnown[index] && amount;
            unknownShare += amount ? 0 : result.layers[layer].metrics[metric::share].orZero();
        }
        all += sums[index];
    }
    for (std::size_t index = 0; all > 0 && unknownShare <= mostUnknownShare && index < types.size(); ++index) {
        if (isKnown[index])
            types[index].arithmeticShare = {100 * sums[index] / all, Origin::Estimated};
    }
}

/// In per cent, and 0 unless the result is a prediction, whose layers hold none of the host's time.
double predictedHostShare(const Result& result)
{
    return result.isPredicted() ? (result.metrics[metric::predictedHostTime] / result.headlineTime() * 100).orZero()
                                : 0;
}

/// What a layer's share is of. That is as good as the model unless the host has much of the time.
std::string nameOfLayersWhole(const Result& result)
{
    return predictedHostShare(result) >= 25 ? "the NPU's time for " + result.name : result.name;
}

std::string fractionInWords(double percent)
{
    if (percent >= 97)
        return "nearly all";
    if (percent > 75)
        return "over three quarters";
    return percent > 50 ? "over half" : "";
}

} // namespace

std::vector<OperatorType> operatorTypesOf(const Result& result)
{
    std::vector<OperatorType> types;
    std::map<std::string, std::size_t> places;
    for (const auto index : rankedParts(result.layers)) {
        const auto& layer = result.layers[index];
        if (!hasOperatorType(layer))
            continue;
        const auto& name = typeOfLayer(result, layer);
        const auto [place, isNew] = places.emplace(name, types.size());
        if (isNew)
            types.push_back({.type = name, .placement = layer.placement, .isPartition = isWholePartition(layer)});
        addAmounts(types[place->second].metrics, layer.metrics);
        types[place->second].layers.push_back(static_cast<int>(index));
    }
    for (std::size_t index = 0; result.sourceModel && index < result.sourceModel->nodes.size(); ++index) {
        if (const auto place = places.find(result.sourceModel->nodes[index].type); place != places.end())
            ++types[place->second].count;
    }
    for (auto& type : types)
        type.count = type.count > 0 ? type.count : type.layers.size();
    addArithmeticShares(types, result);
    std::ranges::stable_sort(types, std::greater(),
                             [](const OperatorType& type) { return type.metrics[metric::share].orZero(); });
    return types;
}

std::vector<int> layersOfType(const Result& result, const std::string& type)
{
    const auto types = operatorTypesOf(result);
    const auto found = std::ranges::find(types, type, &OperatorType::type);
    return found == types.end() ? std::vector<int>{} : found->layers;
}

bool isCostly(const OperatorType& type, const Result& result)
{
    constexpr double leastShare = 20;
    constexpr double leastFactor = 4;
    const double share = type.metrics[metric::share].orZero();
    // An operator that fell back to the CPU is slow for that reason.
    return !type.isPartition && type.placement == result.placement && type.arithmeticShare && share >= leastShare
        && share >= leastFactor * *type.arithmeticShare && !result.finding(finding::layersUncertain);
}

std::vector<std::string> operationsOf(const OperatorType& type, const Result& result)
{
    std::map<std::vector<std::string>, std::size_t> counts;
    for (const int layer : type.layers) {
        std::vector<std::string> operations;
        for (std::size_t child = layer + 1; child < result.layers.size() && result.layers[child].parent == layer;
             ++child) {
            // A layer that is computed in stripes repeats its operations.
            if (const auto& name = result.layers[child].type;
                !name.empty() && std::ranges::count(operations, name) == 0)
                operations.push_back(name);
        }
        if (operations.size() > 1 && ++counts[operations] * 2 > type.layers.size())
            return operations;
    }
    return {};
}

std::string describeShareOf(const OperatorType& type, const Result& result)
{
    const auto& share = type.metrics[metric::share];
    const auto subject = type.isPartition ? fmt::format("The {}", placementName(type.placement)) : type.type;
    const auto fraction = fractionInWords(share.orZero());
    if (fraction.empty())
        return fmt::format("{} takes {} of {}", subject, briefShare(share), nameOfLayersWhole(result));
    return fmt::format("{} takes {} of {} ({})", subject, fraction, nameOfLayersWhole(result), briefShare(share));
}

std::string layersHeadline(const Result& result)
{
    const auto parts = rankedParts(result.layers);
    if (parts.empty())
        return result.name;
    if (const double onHost = predictedHostShare(result); onHost > 50)
        return fmt::format("The host takes {} of the predicted time for {}", briefShare({onHost, Origin::Estimated}),
                           result.name);
    const auto types = operatorTypesOf(result);
    const auto& heaviest = result.layers[parts[0]];
    const auto& share = heaviest.metrics[metric::share];
    if (heaviest.level == Layer::Level::Remainder
        && (types.empty() || share.orZero() > types[0].metrics[metric::share].orZero()))
        return fmt::format("The largest part of {} is no operator: {}, with {}", result.name, heaviest.type,
                           briefShare(share));
    // One layer is the news where it is most of the heaviest type.
    if (types.empty()
        || (!isWholePartition(heaviest) && share.orZero() >= 0.75 * types[0].metrics[metric::share].orZero()))
        return fmt::format("{} takes {} of {}", heaviest.label, briefShare(share), nameOfLayersWhole(result));
    return describeShareOf(types[0], result);
}

} // namespace npuscope
