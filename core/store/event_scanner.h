#pragma once

#include "core/events/event.h"

#include <functional>

namespace npuscope {

/// Gives a file's next bytes, and none at its end.
using ByteSource = std::function<std::string()>;

/// `bytes` must outlive the source.
ByteSource sourceOf(std::string_view bytes);

/// Bytes of a stored run that are no event.
struct Gap {
    std::size_t bytes = 0;
    /// Those that no event's line could hold, such as the zeros of a lost disk block.
    std::size_t controlBytes = 0;
};

/// Finds the whole events of a stored run, and passes over damage between them. It holds one event at a time.
class EventScanner {
public:
    explicit EventScanner(ByteSource source);

    /// Nothing at the end of the file.
    std::optional<Event> next();
    /// What the last call passed over. Half an event at the end is what a crash leaves, and counts as no gap.
    const Gap& gap() const { return m_gap; }
    /// The file's size less such a half event, once the end is reached.
    std::size_t wholeSize() const { return m_wholeSize; }

private:
    std::string_view unread() const { return std::string_view(m_buffer).substr(m_position); }
    bool readMore();
    /// The length of the next line; nothing if it has no end within the file or the limit.
    std::optional<std::size_t> measureLine();
    std::optional<Event> takeEvent(std::size_t lineLength);
    void skipToNextCandidate();
    void skip(std::size_t count);
    void noteHalfEvent();

    ByteSource m_source;
    std::string m_buffer;
    /// Where the buffer starts in the file.
    std::size_t m_offset = 0;
    std::size_t m_position = 0;
    /// The file holds no line end from the position up to this offset, so a long line is searched only once.
    std::size_t m_searchedTo = 0;
    Gap m_gap;
    /// The gap before an event that the file's end cuts off.
    std::optional<Gap> m_gapBeforeHalfEvent;
    std::size_t m_wholeSize = 0;
};

} // namespace npuscope
