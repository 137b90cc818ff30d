#include "core/store/line_pieces.h"

#include "core/run/finding_ids.h"
#include "core/text/input_text.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

constexpr std::string_view colourCodeStart = "\x1b[";
constexpr std::string_view colourCodeParameters = "0123456789;?";

/// A colour code ends with the first character that is no parameter, so one that is cut off swallows a line end.
bool endsInsideColourCode(std::string_view text)
{
    const auto last = text.find_last_not_of(colourCodeParameters);
    return last != std::string_view::npos && text.substr(0, last + 1).ends_with(colourCodeStart);
}

std::string_view afterColourCodes(std::string_view text)
{
    while (scan::take(text, colourCodeStart)) {
        const auto last = text.find_first_not_of(colourCodeParameters);
        text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
    }
    return text;
}

/// Whether withoutTerminalCodes() makes a line end of the character at `index`, whatever may follow `text`.
bool endsLineAt(std::string_view text, std::size_t index)
{
    if ((text[index] != '\n' && text[index] != '\r') || endsInsideColourCode(text.substr(0, index)))
        return false;
    if (text[index] == '\n')
        return true;
    // A carriage return ends a line only if no other line end follows. It takes two characters to know that, since
    // one alone may start a colour code.
    const auto following = afterColourCodes(text.substr(index + 1));
    return following.size() >= 2 && following[0] != '\n' && following[0] != '\r';
}

/// The length of `text` up to and including its last line end; 0 if it has none.
std::size_t lengthOfWholeLines(std::string_view text)
{
    auto length = text.size();
    while (length > 0 && !endsLineAt(text, length - 1))
        --length;
    return length;
}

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
    : m_text(file)
    , m_pieceBytes(pieceBytes)
{
}

bool LinePieces::next(std::string& piece)
{
    constexpr auto longestLineWithEnd = limits::lineBytes + 2;
    piece = m_rest;
    std::size_t length = 0;
    while (length == 0) {
        if (piece.size() > longestLineWithEnd)
            throw BadInput(
                finding::tooLarge,
                fmt::format("Line {} of {} is longer than the limit of 16 MiB.", m_lines + 1, m_text.path().string()),
                "Check that it is the file that you meant.");
        // Doubling keeps the search through a long line in proportion to its length.
        const auto wanted = std::max(m_pieceBytes, std::min(piece.size(), longestLineWithEnd + 1 - piece.size()));
        const bool mayHaveMore = m_text.appendTo(piece, wanted);
        if (!mayHaveMore && piece.empty())
            return false;
        length = mayHaveMore ? lengthOfWholeLines(piece) : piece.size();
    }
    m_rest.assign(piece, length);
    piece.resize(length);
    if (contains(piece, colourCodeStart) || hasLoneCarriageReturn(piece))
        piece = withoutTerminalCodes(piece);
    m_lines += dropTimeStamps(piece, m_lines);
    return true;
}

} // namespace npuscope
