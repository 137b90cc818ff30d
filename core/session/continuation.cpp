#include "core/session/continuation.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {

std::size_t samplesIn(const Run& run)
{
    auto count = run.latency.count() + run.calls.calls.size() + run.stacks.repeats.size();
    for (const auto& pad : run.pipeline.pads)
        count += pad.records.size();
    return count;
}

std::size_t samplesIn(const Event& event)
{
    if (event.type == "samples")
        return event["ns"].items().size();
    if (event.type == "trace" || event.type == "stacks")
        return std::ranges::count(event.payload, '\n') + 1;
    std::size_t count = 0;
    for (const auto& pad : event["pads"].items())
        count += pad["count"].integer();
    return count;
}

bool describesRecording(const Event& event, const Run& run)
{
    const auto& type = event.type;
    if (type == "system" || type == "usage" || type == "output" || type == "trace" || type == "stacks"
        || type == "tracer_records")
        return false;
    const bool isInLatencyPass = !run.passes.empty() && run.passes.back().kind == PassKind::Latency;
    return !isInLatencyPass || (type != "samples" && type != "text" && type != "pace");
}

Event restateCallLog(const CallLog& log)
{
    std::string lines;
    for (const auto& [thread, name] : log.threadNames)
        lines += fmt::format("T {} {}\n", thread, name);
    for (const auto& [key, text] : log.messages)
        lines += fmt::format("M 0 {} {}\n", key, text);
    return Event("trace", {}, std::move(lines));
}

Event continuingHeader(const Event& header)
{
    const auto fresh = runHeader({}, {}, {});
    auto next = header;
    next.fields.set("id", fresh["id"]).set("started", fresh["started"]).set("continues", header["id"]);
    return next;
}

} // namespace npuscope
