#include "core/run/metrics.h"

#include "core/run/metric_definitions.h"

#include <algorithm>
#include <cmath>

namespace npuscope {

void Metrics::set(MetricName name, Value value)
{
    set({std::string(name), definitionOf(name).unit, std::move(value)});
}

void Metrics::set(Metric metric)
{
    const auto found = std::ranges::find(m_metrics, metric.name, &Metric::name);
    if (found == m_metrics.end())
        m_metrics.push_back(std::move(metric));
    else
        *found = std::move(metric);
}

const Metric* Metrics::find(MetricName name) const
{
    const auto found = std::ranges::find(m_metrics, std::string_view(name), &Metric::name);
    return found == m_metrics.end() ? nullptr : &*found;
}

const Value& Metrics::operator[](MetricName name) const
{
    static const Value missing;
    const auto* metric = find(name);
    return metric ? metric->value : missing;
}

Json toJson(const Metrics& metrics)
{
    Json::Array items;
    for (const auto& [name, unit, value] : metrics) {
        auto& item = items.emplace_back(Json::Object{{"name", name}, {"unit", unit}});
        if (!value) {
            item.set("availability", "unavailable").set("reason", value.reason());
            continue;
        }
        const bool isWhole = std::abs(*value) < 1e15 && *value == std::round(*value);
        item.set("value", isWhole ? Json(std::llround(*value)) : Json(*value))
            .set("origin", originName(value.origin()));
        if (value.restsOnAssumedClock())
            item.set("assumed_clock", true);
    }
    return items;
}

Metrics metricsFromJson(const Json& json)
{
    Metrics metrics;
    for (const auto& item : json.items()) {
        const auto number = item["value"].number();
        auto value = number ? Value(*number, originNamed(item["origin"].text()))
                            : Value::unavailable(item["reason"].text("not given"));
        if (item["assumed_clock"].flag())
            value = value * Value::assumedClock(1).asConversionFactor();
        metrics.set({item["name"].text(), item["unit"].text(), std::move(value)});
    }
    return metrics;
}

} // namespace npuscope
