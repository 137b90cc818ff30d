#include "core/figures/graph_figure.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
#include "core/figures/graph_steps.h"
#include "core/figures/layers_figure.h"
#include "core/run/finding_ids.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace npuscope {
namespace {

MetricName graphMeasure(const Result& result)
{
    return result.layers.empty() ? metric::time : sizeMetric(result.layers);
}

std::string graphTooltip(std::vector<std::string> lines, const Metrics& metrics)
{
    for (const auto& metric : metrics) {
        if (metric.value)
            lines.push_back(describeMetric(metric));
    }
    return joined(lines, "\n");
}

GraphItem graphItemOf(const ModelGraph& graph, std::size_t index, MetricName measure)
{
    const auto& node = graph.nodes[index];
    const auto& info = graph.model->nodes[index];
    GraphItem item{.label = node.label,
                   .title = node.label,
                   .type = info.type,
                   .tensor = info.name,
                   .tooltip = joined(
                       {graphTooltip({node.label, info.name}, node.metrics), limitName(node.limit), node.note}, "\n"),
                   .meaning = meaningOf(node.placement),
                   .group = node.partition,
                   .fusedInto = node.fusedInto};
    if (const auto shape = " " + describeShape(info.outputShape); item.title.ends_with(shape))
        item.title.resize(item.title.size() - shape.size());
    // The first sentence has the rule that it breaks. The rest is in the tooltip.
    if (node.placement == Placement::Cpu && node.fusedInto < 0 && !graph.partitions.empty())
        item.note = node.note.substr(0, node.note.find(". "));
    if (const auto& size = node.metrics[measure])
        item.size = *size;
    return item;
}

std::vector<GraphTerminal> terminalsOf(const std::vector<GraphPort>& ports)
{
    std::vector<GraphTerminal> terminals;
    terminals.reserve(ports.size());
    for (const auto& port : ports)
        terminals.push_back({port.tensor.name, describeShape(port.tensor.shape),
                             joined({port.tensor.name, describeTensors({port.tensor})}, ": "), port.nodes});
    return terminals;
}

/// The bands follow the heaviest operator, so that a model of many light ones still shows where its time goes.
std::vector<LegendEntry> colourByTime(GraphChart& chart)
{
    constexpr std::array rounded{20.0, 10.0, 5.0, 2.0, 1.0, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001};
    constexpr std::array heats{Meaning::Hottest, Meaning::Hot, Meaning::Warm, Meaning::Mild};
    const auto shareOf = [&](const GraphItem& item) { return 100 * item.size.value_or(0) / chart.whole; };
    const double heaviest = shareOf(*std::ranges::max_element(chart.items, {}, shareOf));
    std::size_t top = 0;
    while (top + heats.size() < rounded.size() && rounded.at(top) > 0.9 * heaviest)
        ++top;
    for (auto& item : chart.items) {
        item.meaning = Meaning::Cool;
        for (auto band = heats.size(); band-- > 0 && shareOf(item) >= rounded.at(top + band);)
            item.meaning = heats.at(band);
    }
    std::vector<LegendEntry> legend{{fmt::format("An operator with {:g} % or more", rounded.at(top)), heats[0]}};
    for (std::size_t band = 1; band < heats.size(); ++band)
        legend.push_back(
            {fmt::format("{:g}–{:g} %", rounded.at(top + band), rounded.at(top + band - 1)), heats.at(band)});
    legend.push_back({fmt::format("under {:g} %", rounded.at(top + heats.size() - 1)), Meaning::Cool});
    return legend;
}

std::vector<LegendEntry> colourByLimit(GraphChart& chart, const ModelGraph& graph)
{
    const std::map<Limit, Meaning> meanings{{Limit::Compute, Meaning::UseHigh},
                                            {Limit::Ddr, Meaning::Axi1},
                                            {Limit::Sram, Meaning::Axi0},
                                            {Limit::Flash, Meaning::Pooling},
                                            {Limit::UnderUsed, Meaning::UseLow}};
    for (std::size_t index = 0; index < graph.nodes.size(); ++index) {
        const auto& node = graph.nodes[index];
        if (const auto known = meanings.find(node.limit); known != meanings.end())
            chart.items[index].meaning = known->second;
        else if (node.placement != Placement::Cpu)
            chart.items[index].meaning = Meaning::Cool;
    }
    std::vector<LegendEntry> legend;
    legend.reserve(meanings.size() + 2);
    for (const auto& [limit, meaning] : meanings)
        legend.push_back({limitName(limit), meaning});
    legend.push_back({"on the CPU", Meaning::Cpu});
    legend.push_back({"limit not known", Meaning::Cool});
    return graphLegend(chart, legend);
}

std::vector<LegendEntry> colourGraph(GraphChart& chart, const ModelGraph& graph, GraphColour colour)
{
    const bool hasTimes = std::ranges::any_of(chart.items, [](const GraphItem& item) { return item.size.has_value(); });
    if (colour == GraphColour::Time && hasTimes && chart.whole > 0)
        return colourByTime(chart);
    if (colour == GraphColour::Limit)
        return colourByLimit(chart, graph);
    return graphLegend(chart, legendOf(FlameColour::Placement));
}

/// "2.61 ms (estimated) = 2.50 ms in 172 operators + 0.11 ms (4.2 %) outside them: host overhead"
std::string describeGraphSum(const Result& result, const ModelGraph& graph, const GraphChart& chart)
{
    constexpr std::size_t mostNamed = 3;
    const auto measure = graphMeasure(result);
    const auto operators = formatCounted(graph.nodes.size(), "operator");
    if (!graph.whole[measure])
        return operators + ", without times";
    const auto whole = result.isPredicted()
        ? fmt::format("Predicted {}; {}'s own {}", briefHeadline(result), result.estimatorName,
                      chart.sizeText(chart.whole))
        : fmt::format("{} ({})", chart.sizeText(chart.whole), originName(graph.whole[measure].origin()));
    if (std::ranges::none_of(chart.items, [](const GraphItem& item) { return item.size.has_value(); }))
        return whole + " as a whole; no time is known for any of its " + operators;
    const double rest = graph.remainder[measure].orZero();
    if (rest == 0)
        return whole + " in " + operators;
    std::vector<std::string> names;
    for (const int index : graph.remainders) {
        const auto& layer = result.layers[index];
        const auto& name = layer.label.empty() ? layer.name : layer.label;
        if (layer.metrics[measure].orZero() != 0 && std::ranges::count(names, name) == 0)
            names.push_back(name);
    }
    if (names.size() > mostNamed) {
        names.resize(mostNamed);
        names.emplace_back("and more");
    }
    return fmt::format("{} = {} in {} {} {} ({}) outside them: {}", whole, chart.sizeText(chart.whole - rest),
                       operators, rest < 0 ? "−" : "+", chart.sizeText(std::abs(rest)), chart.shareText(std::abs(rest)),
                       joined(names, ", "));
}

/// An estimate, or a trace of the NPU alone, says nothing of the CPU's operators.
std::string describeUntimedCpu(const GraphChart& chart)
{
    const auto isOnCpu = [](const GraphItem& item) { return item.group < 0; };
    const auto isTimedOnCpu = [&](const GraphItem& item) { return isOnCpu(item) && item.size; };
    const auto count = std::ranges::count_if(chart.items, isOnCpu);
    if (count == 0 || chart.unit.empty() || chart.groups.empty() || std::ranges::any_of(chart.items, isTimedOnCpu))
        return {};
    return fmt::format("no time for the {} on the CPU", count);
}

} // namespace

GraphChart plainGraphChart(const Result& result, const ModelGraph& graph)
{
    const auto measure = graphMeasure(result);
    GraphChart chart{.nodeCount = graph.nodes.size(),
                     .inputs = terminalsOf(graph.inputs),
                     .outputs = terminalsOf(graph.outputs),
                     .whole = graph.whole[measure].orZero()};
    if (const auto* whole = graph.whole.find(measure); whole && whole->value)
        chart.unit = whole->unit;
    chart.items.reserve(graph.nodes.size());
    for (std::size_t index = 0; index < graph.nodes.size(); ++index)
        chart.items.push_back(graphItemOf(graph, index, measure));
    for (const auto& edge : graph.edges) {
        if (edge.from < edge.to)
            chart.links.push_back({edge.from, edge.to, edge.shape.empty() ? "" : describeShape(edge.shape)});
    }
    for (const auto& partition : graph.partitions) {
        const auto& size = partition.metrics[measure];
        chart.groups.push_back({partition.label,
                                size ? joined({chart.sizeText(*size), chart.shareText(*size)}, " · ") : "",
                                graphTooltip({partition.label}, partition.metrics), meaningOf(partition.placement)});
    }
    return chart;
}

std::vector<LegendEntry> graphLegend(const GraphChart& chart, std::vector<LegendEntry> entries)
{
    std::erase_if(entries, [&](const LegendEntry& entry) {
        return std::ranges::find(chart.items, entry.meaning, &GraphItem::meaning) == chart.items.end();
    });
    return entries;
}

Figure graphFigure(const ResultPtr& result, const GraphOptions& options)
{
    if (options.colour == GraphColour::Change)
        return graphDifferenceFigure(options.baseline, result);
    if (!result)
        return {.title = "Graph", .chart = NoChart{"Click a model to see its graph."}};
    const auto graph = graphOf(*result);
    if (graph.nodes.empty())
        return {.title = "Graph", .chart = NoChart{joined(graph.gaps, " ")}};

    auto chart = std::make_shared<GraphChart>(plainGraphChart(*result, graph));
    auto legend = colourGraph(*chart, graph, options.colour);
    arrangeSteps(*chart);
    const bool withoutXnnpack = result->finding(finding::nodesWithoutXnnpack) != nullptr;
    return {.title = result->layers.empty() ? "The graph of " + result->name : layersHeadline(*result),
            .subtitle = joined({describeGraphSum(*result, graph, *chart), describeUntimedCpu(*chart),
                                withoutXnnpack ? "timed with XNNPACK off, so slower than the headline" : "",
                                result->finding(finding::layersUncertain) ? "cycles may belong to neighbours" : ""},
                               "; "),
            .legend = std::move(legend),
            .chart = chart,
            .warning = joined(graph.gaps, " "),
            .footer = footerFor({result})};
}

} // namespace npuscope
