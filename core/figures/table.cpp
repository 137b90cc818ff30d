#include "core/figures/table.h"

#include "core/figures/captions.h"
#include "core/run/metric_definitions.h"
#include "core/text/strings.h"

namespace npuscope {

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

Cell textCell(std::string text)
{
    return {.text = std::move(text)};
}

} // namespace npuscope
