#include "core/store/event_scanner.h"

#include "core/events/failure.h"
#include "core/events/limits.h"

#include <algorithm>

namespace npuscope {

ByteSource sourceOf(std::string_view bytes)
{
    return [bytes]() mutable {
        const auto block = bytes.substr(0, limits::mebibyte);
        bytes.remove_prefix(block.size());
        return std::string(block);
    };
}

EventScanner::EventScanner(ByteSource source)
    : m_source(std::move(source))
{
}

std::optional<Event> EventScanner::next()
{
    m_gap = {};
    m_gapBeforeHalfEvent.reset();
    while (!unread().empty() || readMore()) {
        if (unread().front() == '\n' || unread().front() == '\r') {
            ++m_position;
            continue;
        }
        if (const auto length = measureLine()) {
            if (auto event = takeEvent(*length))
                return event;
        }
        skipToNextCandidate();
    }
    if (m_gapBeforeHalfEvent)
        m_gap = *m_gapBeforeHalfEvent;
    else
        m_wholeSize = m_offset + m_position;
    return std::nullopt;
}

bool EventScanner::readMore()
{
    m_buffer.erase(0, m_position);
    m_offset += std::exchange(m_position, 0);
    const auto block = m_source();
    m_buffer += block;
    return !block.empty();
}

std::optional<std::size_t> EventScanner::measureLine()
{
    while (true) {
        const auto from = std::max(m_offset + m_position, m_searchedTo) - m_offset;
        const auto end = m_buffer.find('\n', from);
        m_searchedTo = m_offset + std::min(end, m_buffer.size());
        if (m_searchedTo - m_offset - m_position > limits::lineBytes)
            return std::nullopt;
        if (end != std::string::npos)
            return end - m_position;
        if (!readMore()) {
            noteHalfEvent();
            return std::nullopt;
        }
    }
}

std::optional<Event> EventScanner::takeEvent(std::size_t lineLength)
{
    EventLine line;
    try {
        line = parseEventLine(unread().substr(0, lineLength));
    } catch (const BadInput&) {
        return std::nullopt;
    }
    const auto end = lineLength + 1 + line.payloadSize;
    if (line.payloadSize > 0) {
        while (unread().size() <= end && readMore()) { }
        if (unread().size() < end) {
            noteHalfEvent();
            return std::nullopt;
        }
        // A line end follows every payload, so its absence shows that the announced size is wrong.
        if (unread().size() > end && unread()[end] != '\n' && unread()[end] != '\r')
            return std::nullopt;
        line.event.payload = unread().substr(lineLength + 1, line.payloadSize);
    }
    m_position += end;
    return std::move(line.event);
}

void EventScanner::skipToNextCandidate()
{
    constexpr std::string_view opening = R"({"type":)";
    while (true) {
        const auto found = unread().find(opening, 1);
        if (found == std::string_view::npos) {
            // The buffer's last bytes may be the start of an opening.
            skip(unread().size() - std::min(unread().size(), opening.size()));
            if (readMore())
                continue;
            skip(unread().size());
            return;
        }
        const char before = unread()[found - 1];
        skip(found);
        const bool isNestedObject = before == '[' || before == ',' || before == ':';
        if (!isNestedObject)
            return;
    }
}

void EventScanner::skip(std::size_t count)
{
    m_gap.bytes += count;
    m_gap.controlBytes += std::ranges::count_if(
        unread().substr(0, count), [](char byte) { return static_cast<unsigned char>(byte) < ' ' && byte != '\n'; });
    m_position += count;
}

void EventScanner::noteHalfEvent()
{
    if (m_gapBeforeHalfEvent)
        return;
    m_gapBeforeHalfEvent = m_gap;
    m_wholeSize = m_offset + m_position;
}

} // namespace npuscope
