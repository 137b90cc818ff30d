#include "core/run/supplied_facts.h"

#include <algorithm>

namespace npuscope {

Event toEvent(const SuppliedFacts& supplied)
{
    return Event("stated",
                 {{"events", supplied.events ? Json::arrayOf(*supplied.events) : Json()},
                  {"clock_hz", supplied.clockHz ? Json(*supplied.clockHz) : Json()},
                  {"source", supplied.frameSource},
                  {"source_fps", supplied.sourceFps ? Json(*supplied.sourceFps) : Json()}});
}

SuppliedFacts suppliedFactsFromEvent(const Event& event, SuppliedFacts earlier)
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

} // namespace npuscope
