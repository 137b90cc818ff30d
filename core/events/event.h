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
    std::optional<Event> m_announced;
    std::size_t m_payloadSize = 0;
};

} // namespace npuscope
