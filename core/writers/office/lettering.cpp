#include "core/writers/office/lettering.h"

#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <vector>

namespace npuscope::office {
namespace {

/// Hundredths of an em, from the space to the tilde.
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

/// The length of the UTF-8 sequence that starts `text`; 0 if it is malformed or XML forbids it.
std::size_t sequenceLength(std::string_view text)
{
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80)
        return 1;
    const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length)
        return 0;
    unsigned code = lead & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (next & 0x3F);
    }
    constexpr std::array least{0x80U, 0x800U, 0x10000U};
    const bool isForbidden = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF || code > 0x10FFFF;
    return code < least.at(length - 2) || isForbidden ? 0 : length;
}

std::vector<std::string_view> charactersOf(std::string_view text, std::size_t most = SIZE_MAX)
{
    std::vector<std::string_view> characters;
    while (!text.empty() && characters.size() < most) {
        const auto length = sequenceLength(text);
        const bool isControl = static_cast<unsigned char>(text[0]) < ' ' || text[0] == '\x7f';
        characters.push_back(isControl ? " " : length == 0 ? "\uFFFD" : text.substr(0, length));
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return characters;
}

double advanceOf(std::string_view character, const Font& font)
{
    constexpr double slack = 1.02;
    constexpr std::array beyondAscii{75, 100, 130};
    const int hundredths = character.size() == 1 ? (font.bold ? boldAdvances : regularAdvances).at(character[0] - ' ')
        : character == "·"                       ? 33
                                                 : beyondAscii.at(character.size() - 2);
    return slack * font.size * hundredths / 100;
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
            if (character != " " && used + advance > limit) {
                ++count;
                used = 0;
            }
            used += advance;
        }
    }
    return count;
}

} // namespace

std::string legible(std::string_view text, std::size_t longest)
{
    std::string result;
    for (const auto character : charactersOf(text, longest))
        result += character;
    return result;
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
        std::string result;
        for (std::size_t index = 0; index < (count + 1) / 2; ++index)
            result += characters[index];
        result += "…";
        for (auto index = characters.size() - count / 2; index < characters.size(); ++index)
            result += characters[index];
        return result;
    };
    std::size_t fitting = 0;
    for (auto tooMany = characters.size(); fitting + 1 < tooMany;) {
        const auto count = (fitting + tooMany) / 2;
        (lineCount(keeping(count), font, width) <= lines ? fitting : tooMany) = count;
    }
    return keeping(fitting);
}

} // namespace npuscope::office
