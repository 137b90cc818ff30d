#include "core/analysis/model/observation_cost.h"

#include "core/analysis/model/layer_builder.h"
#include "core/analysis/model/layer_tree.h"

#include <algorithm>
#include <utility>

namespace npuscope {
namespace {

/// To a part and to all that enclose it.
void addTime(std::vector<Layer>& layers, std::size_t part, double milliseconds)
{
    for (auto index = static_cast<int>(part); index >= 0; index = layers[static_cast<std::size_t>(index)].parent) {
        auto& metrics = layers[static_cast<std::size_t>(index)].metrics;
        metrics.set(metric::time, metrics[metric::time] + milliseconds);
    }
}

/// False if the host's parts are too small to have borne that cost, which a finding then tells.
bool takeOffHostParts(std::vector<Layer>& layers, double cost)
{
    auto parts = rankedParts(layers);
    std::erase_if(parts, [&](std::size_t part) {
        return layers[part].metrics.find(metric::opCycles) || layers[part].metrics[metric::time].orZero() <= 0;
    });
    double onHost = 0;
    for (const auto part : parts)
        onHost += layers[part].metrics[metric::time].orZero();
    if (onHost <= cost)
        return false;
    for (const auto part : parts)
        addTime(layers, part, -cost * layers[part].metrics[metric::time].orZero() / onHost);
    return true;
}

bool addToRemainder(std::vector<Layer>& layers, double milliseconds)
{
    const auto rest = std::ranges::find_if(
        layers, [](const Layer& layer) { return layer.level == Layer::Level::Remainder && layer.parent == 0; });
    if (rest == layers.end())
        return false;
    rest->detail = "and what the timed runs took longer than those that were observed";
    addTime(layers, static_cast<std::size_t>(rest - layers.begin()), milliseconds);
    return true;
}

} // namespace

void fitLayersToHeadline(Result& result)
{
    const auto headline = result.metrics[metric::wallTimeMean];
    const auto cost = result.metrics[metric::nodePassTime] - headline;
    if (result.source != RunSource::Board || result.layers.empty() || cost.orZero() == 0)
        return;
    if (*cost > 0)
        result.metrics.set(metric::observationCost, cost);
    auto fitted = result.layers;
    if (const bool fits = *cost > 0 ? takeOffHostParts(fitted, *cost) : addToRemainder(fitted, -*cost); !fits)
        return;
    fitted.front().metrics.set(metric::time, headline);
    setShares(fitted);
    for (std::size_t index = 0; index < fitted.size(); ++index) {
        result.layers[index].metrics.set(metric::headlineTime, fitted[index].metrics[metric::time]);
        result.layers[index].metrics.set(metric::headlineShare, fitted[index].metrics[metric::share]);
    }
    result.observedLayers = std::exchange(result.layers, std::move(fitted));
}

} // namespace npuscope
