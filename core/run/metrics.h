#pragma once

#include "core/events/json.h"
#include "core/run/metric_names.h"
#include "core/run/value.h"

#include <vector>

namespace npuscope {

struct Metric {
    std::string name;
    std::string unit;
    Value value;
};

/// Named values, in the order in which they were first set.
class Metrics {
public:
    /// The unit comes from the metric's definition.
    void set(MetricName name, Value value);
    void set(Metric metric);
    /// Unavailable when there is no such metric.
    const Value& operator[](MetricName name) const;
    const Metric* find(MetricName name) const;

    auto begin() const { return m_metrics.begin(); }
    auto end() const { return m_metrics.end(); }

private:
    std::vector<Metric> m_metrics;
};

/// The form in which both run files and the JSON report hold metrics.
Json toJson(const Metrics& metrics);
Metrics metricsFromJson(const Json& json);

} // namespace npuscope
