#include "core/store/line_pieces.h"

#include "core/run/finding_ids.h"
#include "core/text/input_text.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

constexpr std::string_view utf8Mark = "\xEF\xBB\xBF";

/// Undecoded text as UTF-8 or UTF-16 code units, to find where it can be cut without changing how it reads.
class CodeUnits {
public:
    CodeUnits(std::string_view bytes, std::string_view utf16Mark)
        : m_bytes(bytes)
        , m_width(utf16Mark.empty() ? 1 : 2)
        , m_lowByte(utf16Mark.starts_with('\xFE') ? 1 : 0)
    {
    }

    /// The bytes up to the last line end; 0 if there is none.
    std::size_t wholeLines() const
    {
        for (auto count = size(); count > 0; --count) {
            if (endsLine(count - 1))
                return count * m_width;
        }
        return 0;
    }

private:
    std::size_t size() const { return m_bytes.size() / m_width; }

    /// A unit that does not fit a byte comes as a letter. Past the end it is 0.
    char at(std::size_t index) const
    {
        if (index >= size())
            return 0;
        if (m_width == 2 && m_bytes[2 * index + 1 - m_lowByte] != 0)
            return 'x';
        return m_bytes[m_width * index + m_lowByte];
    }

    bool isParameter(std::size_t index) const
    {
        return scan::isDigit(at(index)) || at(index) == ';' || at(index) == '?';
    }
    bool startsColourCode(std::size_t index) const { return at(index) == '\x1b' && at(index + 1) == '['; }

    bool endsLine(std::size_t index) const
    {
        if (at(index) != '\n' && at(index) != '\r')
            return false;
        // A colour code that is cut off takes the line end with it.
        auto first = index;
        while (first > 0 && isParameter(first - 1))
            --first;
        if (first >= 2 && startsColourCode(first - 2))
            return false;
        if (at(index) == '\n')
            return true;
        // A carriage return ends a line only if no other line end follows.
        auto next = index + 1;
        for (; startsColourCode(next); ++next) {
            for (next += 2; isParameter(next);)
                ++next;
        }
        return next + 1 < size() && at(next) != '\n' && at(next) != '\r';
    }

    std::string_view m_bytes;
    std::size_t m_width;
    std::size_t m_lowByte;
};

bool hasLoneCarriageReturn(std::string_view text)
{
    for (auto index = text.find('\r'); index != std::string_view::npos; index = text.find('\r', index + 1)) {
        if (index + 1 == text.size() || (text[index + 1] != '\n' && text[index + 1] != '\r'))
            return true;
    }
    return false;
}

} // namespace

LinePieces::LinePieces(InputFile& file, std::size_t pieceBytes)
    : m_file(file)
    , m_pieceBytes(pieceBytes)
{
    const auto start = file.start(128);
    m_utf16Mark = utf16MarkOf(start);
    const auto mark = m_utf16Mark.empty() ? utf8Mark : m_utf16Mark;
    m_offset = start.starts_with(mark) ? mark.size() : 0;
}

bool LinePieces::next(std::string& piece)
{
    const auto longestLine = limits::lineBytes * (m_utf16Mark.empty() ? 1 : 2);
    piece = m_rest;
    std::size_t length = 0;
    while (length == 0) {
        if (piece.size() > longestLine + 2)
            throw BadInput(
                finding::tooLarge,
                fmt::format("Line {} of {} is longer than the limit of 16 MiB.", m_lines + 1, m_file.path().string()),
                "Check that it is the file that you meant.");
        // Doubling keeps the search through a long line in proportion to its length.
        const auto wanted = std::max(m_pieceBytes, std::min(piece.size(), longestLine + 3 - piece.size()));
        const auto count = m_file.read(m_offset, wanted, piece);
        m_offset += count;
        if (piece.empty())
            return false;
        length = count < wanted ? piece.size() : CodeUnits(piece, m_utf16Mark).wholeLines();
    }
    m_rest.assign(piece, length);
    piece.resize(length);
    clean(piece);
    return true;
}

void LinePieces::clean(std::string& piece)
{
    if (!m_utf16Mark.empty())
        piece = plainText(std::string(m_utf16Mark) + piece);
    else if (contains(piece, "\x1b[") || hasLoneCarriageReturn(piece))
        piece = plainText(std::string(utf8Mark) + piece);
    m_lines += dropTimeStamps(piece, m_lines);
}

} // namespace npuscope
