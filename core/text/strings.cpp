#include "core/text/strings.h"

#include "core/text/input_text.h"

#include <QString>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace npuscope {
namespace {

constexpr std::string_view spaces{" \t\r\n\0", 5};

void appendUtf8(std::string& text, std::uint32_t code)
{
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const unsigned continuations = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>(0xFF80U >> continuations | code >> 6 * continuations);
    for (unsigned left = continuations; left > 0; --left)
        text += static_cast<char>(0x80U | (code >> 6 * (left - 1) & 0x3FU));
}

std::string fromUtf16(std::string_view bytes, bool bigEndian)
{
    const auto unitAt = [&](std::size_t offset) {
        const std::uint32_t first = static_cast<unsigned char>(bytes[offset]);
        const std::uint32_t second = static_cast<unsigned char>(bytes[offset + 1]);
        return bigEndian ? first << 8U | second : second << 8U | first;
    };
    std::string text;
    for (std::size_t offset = 0; offset + 1 < bytes.size(); offset += 2) {
        auto code = unitAt(offset);
        if ((code & 0xFC00U) == 0xD800U && offset + 3 < bytes.size()) {
            offset += 2;
            code = 0x10000U + ((code & 0x3FFU) << 10U) + (unitAt(offset) & 0x3FFU);
        }
        appendUtf8(text, code);
    }
    return text;
}

std::string withoutColourCodes(std::string_view text)
{
    std::string result;
    result.reserve(text.size());
    for (auto escape = text.find("\x1b["); escape != std::string_view::npos; escape = text.find("\x1b[")) {
        result += text.substr(0, escape);
        const auto last = text.find_first_not_of("0123456789;?", escape + 2);
        text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
    }
    return result += text;
}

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
    const auto mark = utf16MarkOf(bytes);
    auto text = mark.empty()
        ? withoutColourCodes(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0))
        : withoutColourCodes(fromUtf16(bytes.substr(bytes.starts_with(mark) ? 2 : 0), mark.starts_with('\xFE')));
    // A carriage return on its own ends a line too.
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\r' && text[i + 1] != '\n' && text[i + 1] != '\r')
            text[i] = '\n';
    }
    return text;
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
