#pragma once

#include "core/store/text_pieces.h"

namespace npuscope {

/// A text file in pieces of whole lines. Joined, they are importedText() of the whole file.
class LinePieces {
public:
    /// Small enough to stay in the processor's cache.
    static constexpr std::size_t usualBytes = limits::mebibyte;

    explicit LinePieces(InputFile& file, std::size_t pieceBytes = usualBytes);

    /// Replaces `piece`; false at the end. Throws BadInput, also past the limit for a line.
    bool next(std::string& piece);
    std::size_t bytesRead() const { return m_text.bytesRead(); }

private:
    TextPieces m_text;
    std::size_t m_pieceBytes;
    std::size_t m_lines = 0;
    /// What was read past the last piece.
    std::string m_rest;
};

} // namespace npuscope
