#include "core/text/prose.h"

#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {

std::string withArticle(const std::string& number)
{
    const auto spokenFirst = number.substr(0, number.find_first_not_of("0123456789"));
    const bool startsWithVowel = spokenFirst.starts_with('8') || spokenFirst == "11" || spokenFirst == "18";
    return (startsWithVowel ? "an " : "a ") + number;
}

std::string inWords(std::vector<std::string> items, std::size_t most)
{
    if (const auto count = items.size(); count > most) {
        items.resize(most - 1);
        items.push_back(fmt::format("{} more", count - items.size()));
    }
    if (items.size() < 2)
        return joined(items, "");
    return joined({items.begin(), items.end() - 1}, ", ") + " and " + items.back();
}

std::vector<std::string> sentencesOf(std::string_view text)
{
    std::vector<std::string> sentences;
    for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(sentences.back().size()))) {
        const auto stop = text.find(". ");
        sentences.emplace_back(text.substr(0, stop == std::string_view::npos ? stop : stop + 1));
    }
    return sentences;
}

} // namespace npuscope
