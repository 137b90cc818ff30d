#include "core/text/ssh_text.h"

#include "core/events/failure.h"
#include "core/text/strings.h"

#include <fnmatch.h>

namespace npuscope {
namespace {

bool matchesHostPattern(std::string_view pattern, const std::string& host)
{
    // Brackets enclose a host that has a port; they are no set of characters.
    std::string escaped;
    for (const char character : pattern) {
        if (character == '[' || character == '\\')
            escaped += '\\';
        escaped += character;
    }
    return fnmatch(escaped.c_str(), host.c_str(), FNM_CASEFOLD) == 0;
}

} // namespace

KnownHostLine readKnownHostLine(std::string_view line)
{
    const auto fields = words(line);
    if (fields.empty() || fields[0].starts_with('#'))
        return {};
    const bool hasMarker = fields[0] == "@revoked" || fields[0] == "@cert-authority";
    if (hasMarker && fields.size() >= 4)
        return {fields[0], fields[1], fields[2], fields[3]};
    if (fields[0].starts_with('@') || fields.size() < 3)
        return {};
    return {{}, fields[0], fields[1], fields[2]};
}

bool matchesHostPatterns(std::string_view patterns, std::string_view host)
{
    const std::string name(host);
    bool matches = false;
    for (const auto pattern : split(patterns, ',')) {
        if (!pattern.starts_with('!'))
            matches |= matchesHostPattern(pattern, name);
        else if (matchesHostPattern(pattern.substr(1), name))
            return false;
    }
    return matches;
}

SshSettings::SshSettings(std::string_view text)
{
    for (const auto line : lines(text)) {
        if (const auto space = line.find(' '); space != std::string_view::npos)
            m_values[std::string(line.substr(0, space))].emplace_back(line.substr(space + 1));
    }
}

std::vector<std::string> SshSettings::all(const std::string& keyword) const
{
    const auto found = m_values.find(keyword);
    return found == m_values.end() ? std::vector<std::string>() : found->second;
}

std::string SshSettings::first(const std::string& keyword) const
{
    const auto found = m_values.find(keyword);
    return found == m_values.end() ? std::string() : found->second.front();
}

std::vector<std::string> SshSettings::paths(const std::string& keyword) const
{
    const auto line = first(keyword);
    std::vector<std::string> found;
    for (const auto part : split(line, ' ')) {
        if (part.starts_with('/'))
            found.emplace_back(part);
        else if (!found.empty())
            found.back().append(" ").append(part);
    }
    return found;
}

std::string expandSshTokens(std::string_view text, const std::map<char, std::string>& tokens)
{
    std::string expanded;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '%') {
            expanded += text[at];
            continue;
        }
        const auto token = text.substr(at++, 2);
        if (token == "%%")
            expanded += '%';
        else if (tokens.contains(token.back()))
            expanded += tokens.at(token.back());
        else
            throw Failure("ssh-config",
                          "npuscope does not support " + printable(token) + " in the SSH configuration's \""
                              + printable(text) + "\".",
                          "Write its value out in ~/.ssh/config.");
    }
    return expanded;
}

} // namespace npuscope
