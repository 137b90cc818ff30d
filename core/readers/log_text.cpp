#include "core/readers/log_text.h"

#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {

std::optional<double> numberAfter(std::string_view line, std::string_view marker)
{
    auto word = trimmed(after(line, marker).value_or(""));
    word = word.substr(0, word.find_first_of(" \t"));
    while (word.ends_with(',') || word.ends_with(';') || word.ends_with('"'))
        word.remove_suffix(1);
    const auto number = parseNumber(word);
    return number >= 0 ? number : std::nullopt;
}

bool endsInOpenNumber(std::string_view text)
{
    return !text.empty() && text.find_last_of("0123456789.") == text.size() - 1;
}

std::vector<std::string_view> wholeLines(std::string_view text, std::initializer_list<std::string_view> markers,
                                         std::vector<Problem>& notes, std::size_t firstLine)
{
    auto all = lines(text);
    if (endsInOpenNumber(text)
        && std::ranges::any_of(markers, [&](std::string_view marker) { return contains(all.back(), marker); })) {
        all.pop_back();
        notes.push_back({"log-cut-off",
                         fmt::format("Line {} has no line end and may have lost digits, so it was left out.",
                                     firstLine + all.size()),
                         "If it is whole, add a line end."});
    }
    return all;
}

void noteDamagedLine(std::vector<Problem>& notes, std::size_t line)
{
    if (std::ranges::count(notes, "log-damaged", &Problem::code) == 0)
        notes.push_back({"log-damaged", fmt::format("Line {} is cut off or garbled, and was left out.", line),
                         "Save the output again, with nothing else writing to it."});
}

Problem failedAtLine(const std::string& what, std::size_t number, std::string_view line)
{
    return {"logged-failure",
            fmt::format("{} failed. Line {} says \"{}\".", what, number, printable(trimmed(line).substr(0, 300))),
            "Mend that and run it again; the log's figures are withheld."};
}

} // namespace npuscope
