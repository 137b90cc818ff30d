#include "core/text/strings.h"

#include "core/text/input_text.h"
#include "core/text/text_decoder.h"

#include <QString>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace npuscope {
namespace {

constexpr std::string_view spaces{" \t\r\n\0", 5};

} // namespace

std::string_view trimmed(std::string_view text)
{
    const auto first = text.find_first_not_of(spaces);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string lowered(std::string_view text)
{
    std::string result(text);
    for (auto& character : result) {
        if (character >= 'A' && character <= 'Z')
            character = static_cast<char>(character - 'A' + 'a');
    }
    return result;
}

bool contains(std::string_view text, std::string_view part)
{
    return text.find(part) != std::string_view::npos;
}

std::optional<std::string_view> after(std::string_view text, std::string_view marker)
{
    const auto position = text.find(marker);
    if (position == std::string_view::npos)
        return std::nullopt;
    return text.substr(position + marker.size());
}

std::vector<std::string_view> split(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::vector<std::string_view> words(std::string_view text)
{
    std::vector<std::string_view> parts;
    for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(parts.back().size())))
        parts.push_back(text.substr(0, text.find_first_of(spaces)));
    return parts;
}

std::vector<std::string_view> lines(std::string_view text)
{
    auto parts = split(text, '\n');
    if (parts.back().empty())
        parts.pop_back();
    for (auto& line : parts) {
        while (line.ends_with('\r'))
            line.remove_suffix(1);
    }
    return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator)
{
    std::string text;
    for (const auto& part : parts) {
        if (!text.empty() && !part.empty())
            text += separator;
        text += part;
    }
    return text;
}

std::string uniqueName(const std::string& name, const std::vector<std::string>& taken)
{
    auto candidate = name;
    for (int number = 2; std::ranges::count(taken, candidate) > 0; ++number)
        candidate = name + " (" + std::to_string(number) + ")";
    return candidate;
}

std::optional<std::uint64_t> parseCount(std::string_view text, int base)
{
    text = trimmed(text);
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<double> parseNumber(std::string_view text)
{
    text = trimmed(text);
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const bool whole = error == std::errc() && end == text.data() + text.size();
    return whole && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

std::string plainText(std::string_view bytes)
{
    TextDecoder decoder(bytes);
    return decoder.hasByteOrderMark() ? withoutTerminalCodes(decoder.decode(bytes)) : withoutTerminalCodes(bytes);
}

bool isControl(char32_t character)
{
    const auto isIn = [&](char32_t first, char32_t last) { return character >= first && character <= last; };
    const bool setsDirection =
        character == 0x061C || isIn(0x200E, 0x200F) || isIn(0x202A, 0x202E) || isIn(0x2066, 0x2069);
    const bool breaksLine = isIn(0x2028, 0x2029);
    return character < ' ' || isIn(0x7F, 0x9F) || setsDirection || breaksLine;
}

std::string printable(std::string_view text)
{
    if (std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; }))
        return std::string(text);
    auto decoded = QString::fromUtf8(text);
    std::ranges::replace_if(
        decoded, [](QChar character) { return isControl(character.unicode()); }, u' ');
    return decoded.toStdString();
}

} // namespace npuscope
