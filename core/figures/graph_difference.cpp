#include "core/figures/graph_figure.h"

#include "core/analysis/compare/node_matching.h"
#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/graph_steps.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace npuscope {
namespace {

void markChange(const GraphChart& chart, GraphItem& item, const GraphItem& old)
{
    item.before = old.size;
    item.meaning = chart.meaningOfChange(old.size.value_or(0), item.size.value_or(0));
    if (old.type != item.type)
        item.note = "was " + old.type;
    else if ((old.group < 0) != (item.group < 0))
        item.note = old.group < 0 ? "was on the CPU" : joined({"now on the CPU", item.note}, ": ");
    else
        item.note.clear();
    item.tooltip += "\nIn the baseline: " + joined({old.label, old.size ? chart.sizeText(*old.size) : ""}, ", ");
}

/// An operator that has taken on the work of others is judged against what they took together.
void judgeFusedTogether(GraphChart& chart)
{
    std::map<int, double> absorbed;
    for (auto& item : chart.items) {
        if (item.fusedInto >= 0 && item.before) {
            absorbed[item.fusedInto] += *item.before;
            item.meaning = Meaning::Cool;
        }
    }
    for (const auto& [index, before] : absorbed) {
        if (auto& host = chart.items[index]; host.meaning != Meaning::Added)
            host.meaning = chart.meaningOfChange(host.before.value_or(0) + before, host.size.value_or(0));
    }
}

GraphItem removedItem(GraphItem old)
{
    // Its number is the baseline's, and would be taken for one of this model's.
    old.title = old.type;
    old.note.clear();
    old.tooltip = "Removed; in the baseline it was\n" + old.tooltip;
    old.before = std::exchange(old.size, std::nullopt);
    old.meaning = Meaning::Removed;
    old.group = -1;
    old.fusedInto = -1;
    return old;
}

/// Leads the model's inputs and outputs through the removed operators that were next to them.
void attachRemovedEnds(GraphChart& chart, const GraphChart& old, const std::vector<int>& itemOf,
                       const std::vector<int>& follows)
{
    const auto isRemoved = [&](int node) { return itemOf[node] >= static_cast<int>(chart.nodeCount); };
    for (std::size_t input = 0; input < std::min(old.inputs.size(), chart.inputs.size()); ++input) {
        for (const int node : old.inputs[input].items) {
            if (isRemoved(node))
                chart.inputs[input].items.push_back(itemOf[node]);
        }
    }
    for (const auto& oldOutput : old.outputs) {
        if (oldOutput.items.empty() || !isRemoved(oldOutput.items.front()))
            continue;
        const int item = itemOf[oldOutput.items.front()];
        const auto output = std::ranges::find(chart.outputs, std::vector{follows[item]}, &GraphTerminal::items);
        if (output != chart.outputs.end())
            output->items = {item};
    }
}

/// Puts the baseline's other operators where they were. `itemOf` has the item for each of its nodes that has one.
void addRemovedItems(GraphChart& chart, const GraphChart& old, std::vector<int> itemOf)
{
    const auto isRemoved = [&](int item) { return item >= static_cast<int>(chart.nodeCount); };
    for (std::size_t node = 0; node < itemOf.size(); ++node) {
        if (itemOf[node] < 0) {
            itemOf[node] = static_cast<int>(chart.items.size());
            chart.items.push_back(removedItem(old.items[node]));
        }
    }
    // A removed item follows the last of this model's nodes that it stems from, and may only lead to later ones.
    std::vector<int> follows(chart.items.size(), -1);
    auto links = old.links;
    std::ranges::stable_sort(links, {}, &GraphLink::to);
    std::vector<std::pair<int, int>> bridged;
    for (const auto& link : links) {
        const int from = itemOf[link.from];
        const int to = itemOf[link.to];
        const int place = isRemoved(from) ? follows[from] : from;
        if (isRemoved(to) && place >= follows[to]) {
            follows[to] = place;
            chart.items[to].group = old.items[link.to].group < 0 ? -1 : chart.items[from].group;
        }
        if (isRemoved(to) || (isRemoved(from) && place < to))
            chart.links.push_back({from, to, link.shape});
        if (isRemoved(from) && !isRemoved(to))
            bridged.emplace_back(place, to);
    }
    // The tensor that now passes a removed operator by is drawn through it, so that the graph keeps its form.
    std::ranges::sort(bridged);
    std::erase_if(chart.links, [&](const GraphLink& link) {
        return std::ranges::binary_search(bridged, std::pair(link.from, link.to));
    });
    for (auto& input : chart.inputs)
        std::erase_if(input.items, [&](int item) { return std::ranges::binary_search(bridged, std::pair(-1, item)); });
    attachRemovedEnds(chart, old, itemOf, follows);
}

std::string describeFates(const GraphChart& chart, const std::vector<LegendEntry>& fates, std::size_t retyped)
{
    std::vector<std::string> parts;
    const auto add = [&](std::size_t count, const std::string& fate) {
        if (count > 0)
            parts.push_back(
                fmt::format("{} {}", parts.empty() ? formatCounted(count, "operator") : std::to_string(count), fate));
    };
    add(retyped, "replaced");
    for (const auto& fate : fates)
        add(std::ranges::count(chart.items, fate.meaning, &GraphItem::meaning), fate.label);
    return parts.empty() ? "no operator changed much" : joined(parts, ", ");
}

/// The change of the whole, as that of the operators and that of the rest.
/// The start of a sentence that goes on with the graph's times, which for predictions are the compiler's.
std::string describePredictedChange(const Result& baseline, const Result& result)
{
    if (!baseline.isPredicted() || !result.isPredicted())
        return {};
    return fmt::format("predicted {} → {}; the NPU alone by {}, ", briefHeadline(baseline), briefHeadline(result),
                       result.estimatorName);
}

std::string describeGraphChange(const GraphChart& chart, const GraphChart& old, double whole)
{
    if (chart.unit.empty())
        return "without times to compare";
    std::map<std::string, double> byType;
    double inOperators = 0;
    for (const auto& item : chart.items) {
        byType[item.type] += item.size.value_or(0);
        inOperators += item.size.value_or(0) - item.before.value_or(0);
    }
    for (const auto& item : old.items)
        byType[item.type] -= item.size.value_or(0);
    const auto signedSize = [&](double size) { return (size < 0 ? "−" : "+") + chart.sizeText(std::abs(size)); };
    const auto isTiny = [&](double size) { return std::abs(size) <= old.whole / 2000; };
    const auto largest = std::ranges::max_element(byType, {}, [](const auto& entry) { return std::abs(entry.second); });
    const double outside = whole - old.whole - inOperators;
    return joined({fmt::format("{} → {}", chart.sizeText(old.whole), chart.sizeText(whole)),
                   isTiny(largest->second) ? "" : largest->first + " " + signedSize(largest->second),
                   isTiny(outside) ? "" : "outside the operators " + signedSize(outside),
                   "percentages are of the baseline"},
                  "; ");
}

void dropSizes(GraphChart& chart)
{
    chart.unit.clear();
    for (auto& item : chart.items)
        item.size.reset();
}

} // namespace

Figure graphDifferenceFigure(const ResultPtr& baseline, const ResultPtr& result)
{
    const std::string plainTitle = "The graph against the baseline";
    if (!baseline || !result || baseline == result)
        return {.title = plainTitle,
                .chart = NoChart{"Pin a baseline and select another run to see which operators changed."}};
    const auto before = graphOf(*baseline);
    const auto after = graphOf(*result);
    if (after.nodes.empty())
        return {.title = plainTitle, .chart = NoChart{joined(after.gaps, " ")}};
    if (before.nodes.empty())
        return {.title = plainTitle, .chart = NoChart{"The baseline has no graph. " + joined(before.gaps, " ")}};

    auto old = plainGraphChart(*baseline, before);
    auto chart = std::make_shared<GraphChart>(plainGraphChart(*result, after));
    if (old.unit != chart->unit) {
        dropSizes(old);
        dropSizes(*chart);
    }
    const double whole = std::exchange(chart->whole, old.whole);
    chart->isDifference = true;
    const auto matches = matchNodes(before, after);
    std::vector<int> itemOf(old.items.size(), -1);
    std::size_t retyped = 0;
    for (int node = 0; node < std::ssize(matches); ++node) {
        auto& item = chart->items[node];
        if (matches[node] < 0) {
            item.meaning = Meaning::Added;
            continue;
        }
        itemOf[matches[node]] = node;
        retyped += old.items[matches[node]].type == item.type ? 0 : 1;
        markChange(*chart, item, old.items[matches[node]]);
    }
    judgeFusedTogether(*chart);
    addRemovedItems(*chart, old, std::move(itemOf));
    arrangeSteps(*chart);

    std::vector<LegendEntry> legend{{"removed", Meaning::Removed},
                                    {"added", Meaning::Added},
                                    {"faster", Meaning::Faster},
                                    {"slower", Meaning::Slower}};
    const Results runs{baseline, result};
    const auto title = variantName(*result, runs) + ": " + describeFates(*chart, legend, retyped);
    legend.push_back({fmt::format("unchanged (within {:g} %, or tiny)", leastLayerChangePercent), Meaning::Cool});
    return {.title = title,
            .subtitle = "Against " + variantName(*baseline, runs) + ": " + describePredictedChange(*baseline, *result)
                + describeGraphChange(*chart, old, whole),
            .legend = graphLegend(*chart, legend),
            .chart = chart,
            .warning = joined({comparisonFigure({compare(baseline, result)}).warning, joined(after.gaps, " ")}, " "),
            .footer = footerFor(runs) + ", operators without intervals"};
}

} // namespace npuscope
