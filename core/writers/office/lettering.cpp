#include "core/writers/office/lettering.h"

#include "core/text/strings.h"

#include <QRegularExpression>
#include <QString>

#include <algorithm>
#include <array>

namespace npuscope::office {
namespace {

/// The widths of Arial's characters from the space to the tilde, in hundredths of an em.
constexpr std::array<unsigned char, 95> regularAdvances{
    28, 28, 35, 56, 56, 89, 67, 19, 33,  33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 28, 28, 58, 58, 58, 56, 102, 67, 67, 72, 72, 67, 61, 78, 72, 28, 50, 67, 56, 83, 72, 78,
    67, 78, 72, 67, 61, 72, 67, 94, 67,  67, 61, 28, 28, 28, 47, 56, 33, 56, 56, 50, 56, 56, 28, 56,
    56, 22, 22, 50, 22, 83, 56, 56, 56,  56, 33, 50, 28, 56, 50, 72, 50, 50, 50, 33, 26, 33, 58};
constexpr std::array<unsigned char, 95> boldAdvances{
    28, 33, 47, 56, 56, 89, 72, 24, 33, 33, 39, 58, 28, 33, 28, 28, 56, 56, 56, 56, 56, 56, 56, 56,
    56, 56, 33, 33, 58, 58, 58, 61, 98, 72, 72, 72, 72, 67, 61, 78, 72, 28, 56, 72, 61, 83, 72, 78,
    67, 78, 72, 67, 61, 72, 67, 94, 67, 67, 61, 33, 28, 33, 58, 56, 33, 56, 61, 56, 61, 56, 33, 61,
    61, 28, 28, 56, 28, 89, 61, 61, 61, 61, 39, 56, 33, 61, 56, 78, 56, 56, 50, 39, 28, 39, 58};

/// Control characters become spaces. Malformed UTF-8 and the characters that XML forbids become U+FFFD.
std::u32string charactersOf(std::string_view text)
{
    auto characters = QString::fromUtf8(text).toStdU32String();
    for (auto& character : characters) {
        if (character < U' ' || character == 0x7F)
            character = U' ';
        else if (character == 0xFFFE || character == 0xFFFF)
            character = 0xFFFD;
    }
    return characters;
}

std::string utf8Of(const std::u32string& characters)
{
    return QString::fromStdU32String(characters).toStdString();
}

/// In hundredths of an em. Beyond ASCII it is an upper estimate for each kind of script.
int nominalAdvanceOf(char32_t character, bool isBold)
{
    constexpr char32_t endOfAscii = 0x80;
    constexpr char32_t endOfEuropeanScripts = 0x800;
    constexpr char32_t endOfBasicPlane = 0x10000;
    if (character < endOfAscii)
        return (isBold ? boldAdvances : regularAdvances).at(character - U' ');
    if (character == U'·' || character == U'\u00A0')
        return 33;
    if (character < endOfEuropeanScripts)
        return 75;
    return character < endOfBasicPlane ? 100 : 130;
}

double advanceOf(char32_t character, const Font& font)
{
    constexpr double slack = 1.02;
    return slack * font.size * nominalAdvanceOf(character, font.bold) / 100;
}

/// A word that is longer than a line breaks anywhere.
int linesBrokenAfter(std::string_view marks, std::string_view text, const Font& font, double width)
{
    const double limit = width + 0.01;
    int count = 1;
    double used = 0;
    while (!text.empty()) {
        const auto word = text.substr(0, std::min(text.find_first_of(marks), text.size()) + 1);
        text.remove_prefix(word.size());
        if (used > 0 && used + widthOf(trimmed(word), font) > limit) {
            ++count;
            used = 0;
        }
        for (const auto character : charactersOf(word)) {
            const double advance = advanceOf(character, font);
            if (character != U' ' && used + advance > limit) {
                ++count;
                used = 0;
            }
            used += advance;
        }
    }
    return count;
}

/// Whether a cut before `position` would leave a part of a number, which reads as another number.
bool splitsNumber(const std::u32string& characters, std::size_t position)
{
    const auto isDigit = [&](std::size_t index) {
        return index < characters.size() && characters[index] >= U'0' && characters[index] <= U'9';
    };
    const auto isInNumber = [&](std::size_t index) {
        const bool isMark = index < characters.size() && (characters[index] == U'.' || characters[index] == U',');
        return isDigit(index) || (isMark && index > 0 && isDigit(index - 1) && isDigit(index + 1));
    };
    return position > 0 && isInNumber(position - 1) && isInNumber(position);
}

} // namespace

std::string legible(std::string_view text, std::size_t longest)
{
    constexpr std::size_t mostBytesPerCharacter = 4;
    const auto start = text.substr(0, mostBytesPerCharacter * std::min(longest, text.size()));
    return utf8Of(charactersOf(start).substr(0, longest));
}

std::string escaped(std::string_view text)
{
    constexpr std::string_view special = "&<>\"";
    constexpr std::array entities{"&amp;", "&lt;", "&gt;", "&quot;"};
    std::string result;
    for (const char byte : legible(text)) {
        if (const auto index = special.find(byte); index != std::string_view::npos)
            result += entities.at(index);
        else
            result += byte;
    }
    return result;
}

std::string withoutStrayWords(std::string_view text)
{
    static const QRegularExpression gap(QStringLiteral(R"((?<=\d) (?=%|(?:ms|FPS|[kMG]B)\b)| (?=\S{1,3}$))"));
    return QString::fromUtf8(text).replace(gap, QString(QChar(QChar::Nbsp))).toStdString();
}

double widthOf(std::string_view text, const Font& font)
{
    double width = 0;
    for (const auto character : charactersOf(text))
        width += advanceOf(character, font);
    return width;
}

int lineCount(std::string_view text, const Font& font, double width)
{
    // PowerPoint keeps a path in one piece, and LibreOffice breaks it after a slash.
    return std::max(linesBrokenAfter(" -", text, font, width), linesBrokenAfter(" -/", text, font, width));
}

std::string fitted(std::string_view text, const Font& font, double width, int lines)
{
    if (auto whole = legible(text); lineCount(whole, font, width) <= lines)
        return whole;
    const auto characters = charactersOf(text);
    const auto keeping = [&](std::size_t count) {
        auto head = (count + 1) / 2;
        auto tail = characters.size() - count / 2;
        while (head > 0 && splitsNumber(characters, head))
            --head;
        while (tail < characters.size() && splitsNumber(characters, tail))
            ++tail;
        return utf8Of(characters.substr(0, head) + U'…' + characters.substr(tail));
    };
    std::size_t fitting = 0;
    for (auto tooMany = characters.size(); fitting + 1 < tooMany;) {
        const auto count = (fitting + tooMany) / 2;
        if (lineCount(keeping(count), font, width) <= lines)
            fitting = count;
        else
            tooMany = count;
    }
    return keeping(fitting);
}

} // namespace npuscope::office
