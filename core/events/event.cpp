#include "core/events/event.h"

#include "core/events/failure.h"
#include "core/events/limits.h"

namespace npuscope {

Event::Event(std::string type, Json::Object fields, std::string payload)
    : type(std::move(type))
    , fields(std::move(fields))
    , payload(std::move(payload))
{
}

std::string encode(const Event& event)
{
    Json::Object header{{"type", event.type}};
    for (const auto& member : event.fields.members()) {
        if (member.first != "type" && member.first != "bytes")
            header.push_back(member);
    }
    if (event.payload.empty())
        return Json(std::move(header)).dump() + '\n';
    header.emplace_back("bytes", event.payload.size());
    auto bytes = Json(std::move(header)).dump();
    bytes.reserve(bytes.size() + event.payload.size() + 2);
    bytes += '\n';
    bytes += event.payload;
    // The line end after the payload is not counted; it keeps the file readable line by line.
    bytes += '\n';
    return bytes;
}

EventLine parseEventLine(std::string_view line)
{
    Event event;
    event.fields = Json::parse(line);
    event.type = event["type"].text();
    const auto size = event["bytes"].integer();
    if (event.type.empty() || size < 0)
        throw BadInput("bad-event", "A line is not an npuscope event.", "");
    if (static_cast<std::size_t>(size) > limits::fileBytes)
        throw BadInput("event-too-large", "An event is larger than the limit of 2 GiB.", "");
    return {std::move(event), static_cast<std::size_t>(size)};
}

void EventDecoder::feed(std::string_view bytes)
{
    m_buffer.erase(0, m_position);
    m_searched -= std::min(m_searched, m_position);
    m_position = 0;
    m_buffer.append(bytes);
}

std::optional<std::string_view> EventDecoder::nextLine()
{
    const auto end = m_buffer.find('\n', std::max(m_position, m_searched));
    m_searched = std::min(end, m_buffer.size());
    if (m_searched - m_position > limits::lineBytes)
        throw BadInput("line-too-long", "A line is longer than the limit of 16 MiB.", "");
    if (end == std::string::npos)
        return std::nullopt;
    const auto line = std::string_view(m_buffer).substr(m_position, end - m_position);
    m_position = end + 1;
    return line;
}

std::optional<Event> EventDecoder::next()
{
    while (!m_announced) {
        const auto line = nextLine();
        if (!line)
            return std::nullopt;
        if (!line->empty() && *line != "\r")
            m_announced = parseEventLine(*line);
    }
    const auto size = m_announced->payloadSize;
    if (m_buffer.size() - m_position < size)
        return std::nullopt;
    auto event = std::move(m_announced->event);
    m_announced.reset();
    event.payload = m_buffer.substr(m_position, size);
    m_position += size;
    return event;
}

} // namespace npuscope
