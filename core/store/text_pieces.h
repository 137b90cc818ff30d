#pragma once

#include "core/store/input_file.h"
#include "core/text/text_decoder.h"

namespace npuscope {

/// A text file from its start as UTF-8, in pieces that may end anywhere in a line.
class TextPieces {
public:
    explicit TextPieces(InputFile& file);

    /// Reads `count` more bytes of the file and appends their text. False when the file ended before that many.
    /// Throws BadInput.
    bool appendTo(std::string& text, std::size_t count);

    const Path& path() const { return m_file.path(); }
    std::size_t bytesRead() const { return m_offset; }

private:
    InputFile& m_file;
    TextDecoder m_decoder;
    std::size_t m_offset = 0;
};

} // namespace npuscope
