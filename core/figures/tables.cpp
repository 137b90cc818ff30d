#include "core/figures/tables.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
#include "core/figures/layers_figure.h"
#include "core/figures/shared_columns.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {

Table layersTable(const Result& result, std::size_t top)
{
    const auto& layers = result.layers;
    auto indexes = rankedParts(layers);
    indexes.resize(std::min(indexes.size(), top));

    std::vector<MetricName> names{metric::time, metric::share, metric::cumulativeShare};
    for (const auto name : {metric::opCycles, metric::macUtilization}) {
        if (std::ranges::any_of(indexes,
                                [&](std::size_t index) { return static_cast<bool>(layers[index].metrics[name]); }))
            names.push_back(name);
    }
    Table table{.columns = {{"Layer"}, {"Type"}, {"On", "", "Where it runs."}}};
    for (const auto name : names)
        table.columns.push_back(layerMetricColumn(result, name));
    const bool hasLimits =
        std::ranges::any_of(indexes, [&](std::size_t index) { return layers[index].limit != Limit::Unknown; });
    if (hasLimits)
        table.columns.push_back(limitColumn());
    table.columns.push_back({"Shape", "", "Kernel, stride and output size."});
    table.columns.push_back({"Origin", "", "Where the time comes from."});
    table.columns.push_back({"Tensor", "", "The name of its output, as the model or the tool has it."});

    for (const auto index : indexes) {
        const auto& layer = layers[index];
        const bool isRemainder = layer.level == Layer::Level::Remainder;
        Row row{std::to_string(index),
                {layerCell(layer), textCell(layer.type),
                 textCell(isRemainder ? "" : std::string(placementName(layer.placement)))}};
        for (const auto name : names)
            row.cells.push_back(metricCell(layer.metrics, name));
        if (hasLimits)
            row.cells.push_back(textCell(describeLimit(result, layer.limit)));
        row.cells.push_back(textCell(layer.detail));
        row.cells.push_back(originCell(layer.metrics[sizeMetric(layers)]));
        row.cells.push_back(textCell(layer.name == layer.label ? "" : layer.name));
        table.rows.push_back(std::move(row));
    }
    return table;
}

Table briefLayersTable(const Result& result, std::size_t top)
{
    auto table = layersTable(result, top);
    for (auto& row : table.rows) {
        if (auto& label = row.cells[0].text; !contains(label, row.cells[1].text))
            label += " (" + row.cells[1].text + ")";
    }
    return withoutColumns(std::move(table), {"Type", "Shape", "Tensor"});
}

Table subgraphsTable(const Result& result)
{
    constexpr std::array names{metric::opCycles, metric::time, metric::copyInTime, metric::processTime,
                               metric::copyOutTime};
    Table table{.columns = {{"Subgraph"}, {"Artifacts"}}};
    for (const auto name : names)
        table.columns.push_back(metricColumn(name));
    for (std::size_t index = 0; index < result.layers.size(); ++index) {
        const auto& layer = result.layers[index];
        if (!layer.metrics.find(metric::processTime))
            continue;
        auto& row = table.rows.emplace_back(Row{std::to_string(index), {textCell(layer.name), textCell(layer.detail)}});
        for (const auto name : names)
            row.cells.push_back(metricCell(layer.metrics, name));
    }
    return table;
}

Table adviceTable(const std::vector<Advice>& list)
{
    Table table{.columns = {{"Finding"}, {"Gain, at most", "ms", "", true}, {"Evidence"}, {"Next step"}}};
    for (const auto& advice : list) {
        Metrics metrics;
        metrics.set(metric::gain, advice.gain);
        table.rows.push_back({advice.runId,
                              {textCell(advice.title), metricCell(metrics, metric::gain), textCell(advice.evidence),
                               textCell(advice.nextStep)}});
    }
    return table;
}

Table nodesTable(const ModelInfo& model)
{
    Table table{.columns = {{"Operator"}, {"On"}}};
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const auto& node = model.nodes[index];
        const auto tooltip = fmt::format("Operator {}\n{}\n{}", index, node.name, describeShape(node.outputShape));
        table.rows.push_back({.cells = {{.text = node.type, .tooltip = tooltip},
                                        textCell(model.runsOnNpu(static_cast<int>(index)) ? "NPU" : "CPU")}});
    }
    return table;
}

} // namespace npuscope
