#include "core/figures/comparison_figures.h"

#include "core/figures/captions.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/layers_figure.h"
#include "core/run/finding_ids.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope {
namespace {

Meaning fateMeaning(LayerFate fate)
{
    constexpr std::array meanings{Meaning::Faster, Meaning::Slower, Meaning::Remainder, Meaning::Npu,
                                  Meaning::Remainder};
    return meanings.at(static_cast<std::size_t>(fate));
}

std::string sizeText(double size, const std::string& unit)
{
    return formatBrief(size) + " " + unit;
}

std::string changeTooltip(const Layer& layer, const LayerChange& change, const std::string& unit)
{
    const auto& size = change.size;
    std::string sizes;
    if (size.delta())
        sizes = fmt::format("{} → {} ({})", sizeText(*size.before, unit), sizeText(*size.after, unit),
                            briefPercent(size.percent()));
    else if (size.after)
        sizes = sizeText(*size.after, unit);
    return joined(
        {layer.label, contains(layer.label, layer.type) ? "" : layer.type, std::string(fateName(change.fate)), sizes},
        "\n");
}

std::string largestChangeTitle(const Comparison& comparison, const std::string& unit)
{
    const auto weight = [](const LayerChange& change) {
        return change.isLeaf && change.fate != LayerFate::Unchanged ? std::abs(change.effect()) : 0;
    };
    const auto& largest = *std::ranges::max_element(comparison.layers, {}, weight);
    if (weight(largest) == 0)
        return "No layer of " + variantName(*comparison.candidate, {}) + " changed much";
    const auto size = sizeText(weight(largest), unit);
    const auto& name = comparison.layerOf(largest).label;
    return largest.before && largest.after
        ? fmt::format("The largest change is in {}: {} {}", name, size, fateName(largest.fate))
        : fmt::format("The largest change is {}: {}, {}", name, fateName(largest.fate), size);
}

/// Removed layers have no place in the chart, so this text names the heaviest of them.
std::string removedLayersText(const Comparison& comparison)
{
    constexpr std::size_t mostNamed = 3;
    auto removed = comparison.layers;
    std::erase_if(removed, [](const LayerChange& change) { return change.after || !change.isLeaf; });
    if (removed.empty())
        return {};
    std::ranges::stable_sort(removed, {}, &LayerChange::effect);
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(removed.size(), mostNamed); ++i)
        names.push_back(comparison.layerOf(removed[i]).label);
    return "removed: " + joined(names, ", ")
        + (removed.size() > mostNamed ? fmt::format(" and {} more", removed.size() - mostNamed) : "");
}

} // namespace

Figure differenceFlameFigure(const Comparison& comparison)
{
    if (comparison.layers.empty())
        return {.title = "Layers against the baseline",
                .chart = NoChart{comparison.candidate
                                     ? "Both runs need times for their layers. Measure them with the nodes and layers "
                                       "passes."
                                     : "Pin a baseline and select another run to see which layers changed."}};

    const auto& layers = comparison.candidate->layers;
    auto chart = std::make_shared<FlameChart>(
        *std::get<std::shared_ptr<const FlameChart>>(layersFigure(comparison.candidate).chart));
    for (const auto& change : comparison.layers) {
        if (!change.after)
            continue;
        auto& item = chart->items[*change.after];
        item.meaning = fateMeaning(change.fate);
        item.tooltip = changeTooltip(layers[*change.after], change, chart->unit);
    }
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].level == Layer::Level::Operation)
            chart->items[index].meaning = chart->items[layers[index].parent].meaning;
    }

    std::vector<LegendEntry> legend;
    for (const auto fate : {LayerFate::Faster, LayerFate::Slower, LayerFate::Unchanged, LayerFate::Added}) {
        if (std::ranges::count(comparison.layers, fate, &LayerChange::fate) > 0)
            legend.push_back({fate == LayerFate::Unchanged
                                  ? fmt::format("unchanged (within {:g} %, or tiny)", leastLayerChangePercent)
                                  : std::string(fateName(fate)),
                              fateMeaning(fate)});
    }
    if (std::ranges::any_of(chart->items, &FlameItem::hatched))
        legend.push_back({"not measured", Meaning::Whole, true});
    const Results runs{comparison.baseline, comparison.candidate};
    return {.title = largestChangeTitle(comparison, chart->unit),
            .subtitle = joined(
                {variantName(*comparison.candidate, runs) + " against " + variantName(*comparison.baseline, runs),
                 removedLayersText(comparison)},
                "; "),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = comparisonFigure({comparison}).warning,
            .footer = footerFor(runs) + ", layers without intervals"
                + (comparison.candidate->finding(finding::nodesWithoutXnnpack) ? " and with XNNPACK off" : "")};
}

} // namespace npuscope
