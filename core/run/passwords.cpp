#include "core/run/passwords.h"

#include "core/text/shell_words.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <utility>

namespace npuscope {
namespace {

constexpr std::string_view passwordStars = "***";
/// What ends a URL in running text, and in a single argument, which may hold spaces and quotes.
constexpr std::string_view urlEndsInText = " \t\r\n\"";
constexpr std::string_view urlEndsInWord = "\r\n";

/// `rest` follows a URL's "://". People leave "@" and "/" in passwords unescaped, and many programs take them so.
std::string_view passwordOfUrl(std::string_view rest)
{
    const auto colon = rest.find_first_of(":/[ ");
    if (colon == std::string_view::npos || rest[colon] != ':')
        return {};
    rest.remove_prefix(colon + 1);
    const auto firstAt = rest.find('@');
    const auto afterPort = rest.find_first_not_of("0123456789");
    if (firstAt == std::string_view::npos || (afterPort > 0 && (rest[afterPort] == '/' || rest[afterPort] == ' ')))
        return {};
    return rest.substr(0, rest.rfind('@', rest.find_first_of("/ ", firstAt)));
}

/// `rest` follows the "=" of a password's key.
std::string_view passwordOfKey(std::string_view rest)
{
    if (rest.starts_with('"') || rest.starts_with('\''))
        return rest.substr(1, rest.find_first_of(std::string{rest[0], '\n'}, 1) - 1);
    return rest.substr(0, rest.find_first_of(" \t\r\n\"'&"));
}

bool endsWithPasswordKey(std::string_view text)
{
    constexpr std::array<std::string_view, 8> keys{"password", "passwd", "passphrase", "?pwd",
                                                   "&pwd",     "?pass",  "&pass",      "-pw"};
    constexpr std::size_t longestKey = 10;
    const auto end = lowered(text.substr(text.size() - std::min(text.size(), longestKey)));
    return std::ranges::any_of(keys, [&](std::string_view key) { return end.ends_with(key); });
}

/// Views into `text`, in order and apart.
std::vector<std::string_view> findPasswords(std::string_view text, std::string_view urlEnds)
{
    constexpr std::size_t longestLogin = 4096;
    std::vector<std::string_view> passwords;
    for (std::size_t place = 0; place < text.size(); ++place) {
        std::string_view password;
        if (text[place] == ':' && text.substr(place).starts_with("://")) {
            const auto rest = text.substr(place + 3, longestLogin);
            password = passwordOfUrl(rest.substr(0, std::min(rest.find_first_of(urlEnds), rest.find("://"))));
        } else if (text[place] == '=' && endsWithPasswordKey(text.substr(0, place))) {
            password = passwordOfKey(text.substr(place + 1));
        }
        if (!password.empty()) {
            passwords.push_back(password);
            place = static_cast<std::size_t>(password.data() - text.data()) + password.size() - 1;
        }
    }
    return passwords;
}

std::string withStars(std::string_view text, std::string_view urlEnds)
{
    std::string masked;
    std::size_t copied = 0;
    for (const auto password : findPasswords(text, urlEnds)) {
        const auto start = static_cast<std::size_t>(password.data() - text.data());
        masked.append(text.substr(copied, start - copied)).append(passwordStars);
        copied = start + password.size();
    }
    return masked.append(text.substr(copied));
}

std::string withEachReplaced(std::string_view text, std::string_view part, std::string_view replacement)
{
    std::string replaced;
    for (auto place = text.find(part); place != std::string_view::npos; place = text.find(part)) {
        replaced.append(text.substr(0, place)).append(replacement);
        text.remove_prefix(place + part.size());
    }
    return replaced.append(text);
}

/// A command without a password keeps the user's own quoting.
std::string commandWithStars(const std::string& command)
{
    const auto words = splitWords(command);
    auto masked = words;
    for (auto& word : masked)
        word = withStars(word, urlEndsInWord);
    return masked == words ? command : joinWords(masked);
}

} // namespace

void PasswordMask::learn(std::string_view word)
{
    for (const auto password : findPasswords(word, urlEndsInWord))
        m_passwords.emplace_back(password);
    std::ranges::sort(m_passwords, std::greater{}, &std::string::size);
}

void PasswordMask::learn(const Launch& launch)
{
    const bool isPath = launch.kind == Launch::Kind::EdgeAiConfig;
    for (const auto& words : {splitWords(launch.interpreter),
                              isPath ? std::vector{launch.text} : splitWords(launch.text), launch.environment}) {
        for (const auto& word : words)
            learn(word);
    }
}

std::string PasswordMask::mask(std::string_view text) const
{
    std::string masked(text);
    for (const auto& password : m_passwords)
        masked = withEachReplaced(masked, fmt::format(":{}@", password), ":***@");
    return withStars(masked, urlEndsInText);
}

Json PasswordMask::maskTexts(const Json& json) const
{
    if (json.isText())
        return mask(json.text());
    if (json.isArray()) {
        auto items = json.items();
        for (auto& item : items)
            item = maskTexts(item);
        return items;
    }
    auto masked = json;
    for (const auto& [key, value] : json.members())
        masked.set(key, maskTexts(value));
    return masked;
}

std::string PasswordMask::maskOutput(std::string_view text) const
{
    // A shorter password would also be found inside ordinary words and figures.
    constexpr std::size_t shortestAlone = 5;
    auto masked = mask(text);
    for (const auto& password : m_passwords) {
        if (password.size() >= shortestAlone)
            masked = withEachReplaced(masked, password, passwordStars);
    }
    return masked;
}

Launch PasswordMask::maskLaunch(Launch launch) const
{
    launch.text = launch.kind == Launch::Kind::EdgeAiConfig ? mask(launch.text) : commandWithStars(launch.text);
    launch.interpreter = commandWithStars(launch.interpreter);
    launch.name = mask(launch.name);
    launch.environment.clear();
    return launch;
}

std::string WholeLines::add(std::string_view bytes)
{
    constexpr std::size_t longestLine = std::size_t{1} << 20U;
    m_rest += bytes;
    const auto lineEnd = bytes.find_last_of("\r\n");
    if (lineEnd == std::string_view::npos)
        return m_rest.size() > longestLine ? takeRest() : "";
    auto ready = std::exchange(m_rest, std::string(bytes.substr(lineEnd + 1)));
    ready.resize(ready.size() - m_rest.size());
    return ready;
}

std::string WholeLines::takeRest()
{
    return std::exchange(m_rest, {});
}

} // namespace npuscope
