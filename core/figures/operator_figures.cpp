#include "core/figures/operator_figures.h"

#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/operator_types.h"
#include "core/figures/bar_limits.h"
#include "core/figures/captions.h"
#include "core/figures/layers_figure.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

constexpr auto untypedLabel = "Outside the operators";

Metrics amountsOutsideTypes(const Result& result)
{
    Metrics amounts;
    for (const auto index : rankedParts(result.layers)) {
        if (const auto& layer = result.layers[index]; !hasOperatorType(layer))
            addAmounts(amounts, layer.metrics);
    }
    return amounts;
}

BarRow barOfAmounts(std::string label, const Metrics& metrics, MetricName measure, Meaning meaning)
{
    const auto& size = metrics[measure];
    return {.label = std::move(label),
            .segments = {segmentOf(metrics, measure, meaning, "")},
            .endLabel = (measure == metric::time ? briefTime(size) : formatCompact(size.orZero())) + " · "
                + briefShare(metrics[metric::share])};
}

std::string arithmeticSentence(const std::vector<OperatorType>& types, const Result& result)
{
    const auto costly = std::ranges::find_if(types, [&](const OperatorType& type) { return isCostly(type, result); });
    if (costly == types.end())
        return {};
    return fmt::format("{} does only {} of the arithmetic", costly->type, briefShare(costly->arithmeticShare));
}

} // namespace

Figure operatorsFigure(const ResultPtr& result)
{
    auto figure = layersCaptions(result);
    if (!result || result->layers.empty())
        return {.title = "Operator types", .chart = figure.chart};
    constexpr std::size_t mostTypes = 10;
    const auto measure = sizeMetric(result->layers);
    const auto types = operatorTypesOf(*result);
    // Some logs number their layers and name no types.
    if (types.empty())
        return topLayersFigure(result);
    BarChart chart{.axisTitle = result->layers[0].metrics.find(measure)->unit + " per inference"};
    const auto shown = types.size() > mostTypes + 1 ? mostTypes : types.size();
    Metrics others;
    for (std::size_t index = 0; index < types.size(); ++index) {
        const auto& type = types[index];
        if (index >= shown) {
            addAmounts(others, type.metrics);
            continue;
        }
        chart.rows.push_back(barOfAmounts(type.label(), type.metrics, measure, meaningOf(type.placement)));
        chart.rows.back().key = type.type;
    }
    if (shown < types.size())
        addRestRow(
            chart.rows,
            barOfAmounts(formatCounted(types.size() - shown, "other type"), others, measure, Meaning::Remainder));
    if (const auto outside = amountsOutsideTypes(*result); outside[metric::share].orZero() >= 0.05)
        chart.rows.push_back(barOfAmounts(untypedLabel, outside, measure, Meaning::Remainder));

    figure.title = describeShareOf(types[0], *result);
    figure.subtitle = joined({"Time by operator type", arithmeticSentence(types, *result), figure.subtitle}, "; ");
    figure.legend = legendFor(
        chart.rows,
        {{Meaning::Npu, "NPU"}, {Meaning::Cpu, "CPU"}, {Meaning::Gpu, "GPU"}, {Meaning::Delegate, "Delegate"}});
    figure.chart = std::move(chart);
    return figure;
}

Table operatorsTable(const Result& result)
{
    const auto types = operatorTypesOf(result);
    std::vector<MetricName> names;
    for (const auto name : {metric::time, metric::share, metric::opCycles}) {
        if (std::ranges::any_of(types, [&](const OperatorType& type) { return static_cast<bool>(type.metrics[name]); }))
            names.push_back(name);
    }
    Table table{.columns = {{"Operator type"},
                            {"Count", "", "How many the model has.", true},
                            {"On", "", "Where the heaviest of them runs."}}};
    for (const auto name : names)
        table.columns.push_back(layerMetricColumn(result, name));
    const bool knowsArithmetic =
        std::ranges::any_of(types, [](const OperatorType& type) { return static_cast<bool>(type.arithmeticShare); });
    if (knowsArithmetic)
        table.columns.push_back(
            {"Arithmetic", "%",
             "Its share of the model's multiply-accumulates. An operator without any counts one for "
             "each value that it writes.",
             true});

    const auto addRow = [&](Row row, const Metrics& metrics, const Value& arithmeticShare) {
        for (const auto name : names)
            row.cells.push_back(metricCell(metrics, name));
        Metrics arithmetic;
        arithmetic.set(metric::share, arithmeticShare);
        if (knowsArithmetic)
            row.cells.push_back(metricCell(arithmetic, metric::share));
        table.rows.push_back(std::move(row));
    };
    for (const auto& type : types) {
        const auto count = static_cast<double>(type.count);
        addRow(
            {type.type,
             {textCell(type.type), {formatNumber(count), count}, textCell(std::string(placementName(type.placement)))}},
            type.metrics, type.arithmeticShare);
    }
    if (const auto outside = amountsOutsideTypes(result); !types.empty() && outside.find(sizeMetric(result.layers)))
        addRow({"", {textCell(untypedLabel), textCell(""), textCell("")}}, outside,
               Value::unavailable("it is no operator"));
    return table;
}

} // namespace npuscope
