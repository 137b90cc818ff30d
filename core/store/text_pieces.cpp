#include "core/store/text_pieces.h"

namespace npuscope {

TextPieces::TextPieces(InputFile& file)
    : m_file(file)
    , m_decoder(file.start(4))
{
}

bool TextPieces::appendTo(std::string& text, std::size_t count)
{
    const auto start = text.size();
    const auto received = m_file.read(m_offset, count, text);
    m_offset += received;
    if (m_decoder.hasByteOrderMark())
        text.replace(start, received, m_decoder.decode(std::string_view(text).substr(start)));
    return received == count;
}

} // namespace npuscope
