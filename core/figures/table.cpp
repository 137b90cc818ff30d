#include "core/figures/table.h"

#include "core/figures/captions.h"
#include "core/run/metric_definitions.h"
#include "core/text/strings.h"
#include <algorithm>

namespace npuscope {

Table withoutColumns(Table table, const std::vector<std::string>& titles)
{
    for (auto column = std::ssize(table.columns); column-- > 0;) {
        if (std::ranges::count(titles, table.columns[column].title) == 0)
            continue;
        table.columns.erase(table.columns.begin() + column);
        for (auto& row : table.rows)
            row.cells.erase(row.cells.begin() + column);
    }
    return table;
}

Column metricColumn(MetricName name, ExternalMemory memory)
{
    const auto definition = definitionOf(name, memory);
    const auto& unit = definition.unit;
    const bool goesWithoutSaying = unit == "count" || unit == "ratio" || unit == "bytes" || unit == "Hz"
        || unit == "inferences/s" || contains(lowered(definition.label), unit);
    return {definition.label, goesWithoutSaying ? "" : unit, definition.meaning, true};
}

Cell metricCell(const Metrics& metrics, MetricName name)
{
    const auto* found = metrics.find(name);
    const auto metric = found ? *found : Metric{.name = std::string(name)};
    return {formatValue(metric), metric.value ? std::optional(*metric.value) : std::nullopt, metric.value.origin(),
            describeMetric(metric)};
}

Cell layerCell(const Layer& layer)
{
    return {.text = layer.label, .tooltip = layer.name == layer.label ? "" : layer.label + "\n" + layer.name};
}

Cell textCell(std::string text)
{
    return {.text = std::move(text)};
}

} // namespace npuscope
