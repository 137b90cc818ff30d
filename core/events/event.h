#pragma once

#include "core/events/json.h"

namespace npuscope {

/// One line of JSON with a `type`, and the raw bytes that its `bytes` member announces.
/// The agent's protocol and run files are both streams of these.
struct Event {
    Event() = default;
    explicit Event(std::string type, Json::Object fields = {}, std::string payload = {});

    std::string type;
    Json fields;
    std::string payload;

    const Json& operator[](std::string_view key) const { return fields[key]; }
};

std::string encode(const Event& event);

/// An event's line, before its payload has been read.
struct EventLine {
    Event event;
    std::size_t payloadSize = 0;
};

/// Throws BadInput for a line that is not an event or announces more than the limit.
EventLine parseEventLine(std::string_view line);

/// Reassembles events from bytes that arrive split anywhere.
class EventDecoder {
public:
    void feed(std::string_view bytes);
    /// The next whole event, if any. Throws BadInput for a line that is not an event or exceeds a limit.
    std::optional<Event> next();

private:
    std::optional<std::string_view> nextLine();

    std::string m_buffer;
    std::size_t m_position = 0;
    /// Bytes before this offset are known to hold no line end, so a long line is searched only once.
    std::size_t m_searched = 0;
    std::optional<EventLine> m_announced;
};

} // namespace npuscope
