#include "core/run/stated.h"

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

} // namespace npuscope
