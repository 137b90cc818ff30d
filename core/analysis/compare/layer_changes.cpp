#include "core/analysis/compare/layer_changes.h"

#include "core/analysis/model/layer_tree.h"

#include <array>
#include <cmath>
#include <deque>
#include <map>

namespace npuscope {
namespace {

using MatchKey = std::pair<Layer::Level, std::string>;

/// The models' own names may differ, and remainders share one name.
MatchKey matchKeyOf(const Layer& layer)
{
    if (layer.level == Layer::Level::Model)
        return {layer.level, ""};
    return {layer.level, layer.level == Layer::Level::Remainder ? layer.type : layer.name};
}

std::vector<bool> leafFlags(const std::vector<Layer>& layers)
{
    std::vector<bool> flags(layers.size());
    for (const auto index : rankedParts(layers))
        flags[index] = true;
    return flags;
}

LayerFate fateOf(const Change& size, double whole)
{
    const double delta = size.delta().orZero();
    const double least =
        std::max(std::abs(size.before.orZero()) * leastLayerChangePercent, whole * leastShareOfModelPercent) / 100;
    if (std::abs(delta) <= least)
        return LayerFate::Unchanged;
    return delta < 0 ? LayerFate::Faster : LayerFate::Slower;
}

} // namespace

std::string_view fateName(LayerFate fate)
{
    constexpr std::array names{"faster", "slower", "unchanged", "added", "removed"};
    return names.at(static_cast<std::size_t>(fate));
}

double LayerChange::effect() const
{
    return before && after ? size.delta().orZero() : size.after.orZero() - size.before.orZero();
}

std::vector<LayerChange> matchLayers(const std::vector<Layer>& before, const std::vector<Layer>& after)
{
    const MetricName measure = sizeMetric(after);
    if (before.empty() || after.empty() || measure != sizeMetric(before))
        return {};

    std::map<MatchKey, std::deque<std::size_t>> waiting;
    for (std::size_t index = 0; index < before.size(); ++index)
        waiting[matchKeyOf(before[index])].push_back(index);

    std::vector<LayerChange> changes;
    std::vector<bool> isMatched(before.size());
    const auto isLeaf = leafFlags(after);
    for (std::size_t index = 0; index < after.size(); ++index) {
        if (after[index].level == Layer::Level::Operation)
            continue;
        auto& change = changes.emplace_back(
            LayerChange{.after = index,
                        .size = {Value::unavailable("the baseline has no such layer"), after[index].metrics[measure]},
                        .fate = LayerFate::Added,
                        .isLeaf = isLeaf[index]});
        if (auto& namesakes = waiting[matchKeyOf(after[index])]; !namesakes.empty()) {
            change.before = namesakes.front();
            namesakes.pop_front();
            isMatched[*change.before] = true;
            change.size.before = before[*change.before].metrics[measure];
            change.fate = fateOf(change.size, before[0].metrics[measure].orZero());
        }
    }

    const auto wasLeaf = leafFlags(before);
    for (std::size_t index = 0; index < before.size(); ++index) {
        if (!isMatched[index] && before[index].level != Layer::Level::Operation)
            changes.push_back({.before = index,
                               .size = {before[index].metrics[measure], Value::unavailable("the layer was removed")},
                               .fate = LayerFate::Removed,
                               .isLeaf = wasLeaf[index]});
    }
    return changes;
}

} // namespace npuscope
