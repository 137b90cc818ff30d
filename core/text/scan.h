#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

/// Each takes something from the start of a text. They are inline, because large logs call them for every line.
namespace npuscope::scan {

constexpr bool isDigit(char character)
{
    return character >= '0' && character <= '9';
}

/// The next line, without its LF or CRLF.
inline std::string_view takeLine(std::string_view& text)
{
    auto line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    while (line.ends_with('\r'))
        line.remove_suffix(1);
    return line;
}

/// The text up to the next space, which is taken too.
inline std::string_view takeField(std::string_view& line)
{
    const auto field = line.substr(0, line.find(' '));
    line.remove_prefix(std::min(line.size(), field.size() + 1));
    return field;
}

[[gnu::always_inline]] inline bool take(std::string_view& text, std::string_view literal)
{
    if (text.size() < literal.size() || __builtin_memcmp(text.data(), literal.data(), literal.size()) != 0)
        return false;
    text.remove_prefix(literal.size());
    return true;
}

/// False unless there are 1 to 15 digits, which a double holds exactly. Hexadecimal ones are in lower case.
template <unsigned Base = 10>
[[gnu::always_inline]] inline bool takeNumber(std::string_view& text, std::uint64_t& number)
{
    constexpr std::size_t mostDigits = 15;
    std::uint64_t value = 0;
    std::size_t length = 0;
    for (; length < text.size(); ++length) {
        const char character = text[length];
        if (isDigit(character))
            value = value * Base + static_cast<unsigned>(character - '0');
        else if (Base == 16 && character >= 'a' && character <= 'f')
            value = value * Base + static_cast<unsigned>(character - 'a' + 10);
        else
            break;
    }
    text.remove_prefix(length);
    number = value;
    return length > 0 && length <= mostDigits;
}

} // namespace npuscope::scan
