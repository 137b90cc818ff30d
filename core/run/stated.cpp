#include "core/run/stated.h"

#include "core/accelerators/ethos/pmu_events.h"

#include <algorithm>

namespace npuscope {

Event toEvent(const Stated& stated)
{
    return Event("stated",
                 {{"events", stated.events ? Json::arrayOf(*stated.events) : Json()},
                  {"clock_hz", stated.clockHz ? Json(*stated.clockHz) : Json()},
                  {"source", stated.frameSource},
                  {"source_fps", stated.sourceFps ? Json(*stated.sourceFps) : Json()}});
}

Stated statedFromEvent(const Event& event, Stated earlier)
{
    if (event.fields.has("events"))
        earlier.events = event["events"].smallIntegers();
    if (event["clock_hz"].number() > 0)
        earlier.clockHz = event["clock_hz"].number();
    if (!event["source"].text().empty())
        earlier.frameSource = event["source"].text();
    if (event["source_fps"].number() > 0)
        earlier.sourceFps = event["source_fps"].number();
    return earlier;
}

Metrics relabelled(const Metrics& given, const std::vector<int>& events)
{
    Metrics metrics;
    for (const auto& metric : given) {
        const auto row = static_cast<std::size_t>(std::ranges::find(labelledEvents, metric.name, pmu::metricName)
                                                  - labelledEvents.begin());
        if (row == labelledEvents.size())
            metrics.set(metric);
        else if (row < events.size() && events[row] > 0 && events[row] < pmu::eventCount)
            metrics.set(pmu::metricName(events[row]), metric.value);
    }
    return metrics;
}

} // namespace npuscope
