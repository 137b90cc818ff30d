#include "core/text/shell_words.h"

#include "core/events/failure.h"
#include "core/text/strings.h"

namespace npuscope {

std::vector<std::string> splitWords(std::string_view text)
{
    std::vector<std::string> words;
    std::optional<std::string> word;
    char quote = 0;
    const auto add = [&](char character) { (word ? *word : word.emplace()) += character; };
    for (std::size_t index = 0; index < text.size(); ++index) {
        const char character = text[index];
        const auto next = text.substr(index + 1, 1);
        if (character == '\\' && !next.empty() && (quote == 0 || (quote == '"' && contains("\"\\$`\n", next)))) {
            // A backslash before a line end only continues the line.
            if (text[++index] != '\n')
                add(next[0]);
        } else if (quote != 0 ? character == quote : character == '\'' || character == '"') {
            quote = quote != 0 ? '\0' : character;
            word = word.value_or("");
        } else if (quote != 0 || !contains(" \t\r\n", {&character, 1})) {
            add(character);
        } else if (word) {
            words.push_back(*std::exchange(word, std::nullopt));
        }
    }
    if (quote != 0)
        throw BadInput("open-quote", std::string("A ") + quote + " is opened and never closed.",
                       "Close it, or put a backslash before it.");
    if (word)
        words.push_back(*word);
    return words;
}

std::string joinWords(const std::vector<std::string>& words)
{
    std::vector<std::string> quoted;
    quoted.reserve(words.size());
    for (const auto& word : words)
        quoted.push_back(word.empty() || word.find_first_of(" \t\r\n'\"\\") != std::string::npos ? shellQuoted(word)
                                                                                                 : word);
    return joined(quoted, " ");
}

std::string shellQuoted(std::string_view text)
{
    std::string quoted = "'";
    for (const char character : text)
        quoted += character == '\'' ? std::string("'\\''") : std::string(1, character);
    return quoted + "'";
}

} // namespace npuscope
