#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

/// OpenSSH's text formats.
namespace npuscope {

/// A line of a known_hosts file, as sshd(8) describes it. Its parts point into the line.
struct KnownHostLine {
    /// Empty, "@revoked" or "@cert-authority".
    std::string_view marker;
    /// Patterns with commas between them, or one hashed name. Empty for a comment or a line that lacks a field.
    std::string_view hosts;
    std::string_view keyType;
    /// In Base64.
    std::string_view key;
};

KnownHostLine readKnownHostLine(std::string_view line);

/// Whether one of the patterns, which may hold * and ?, matches, and none that starts with ! does. Case is ignored.
bool matchesHostPatterns(std::string_view patterns, std::string_view host);

/// What `ssh -G` prints: the values of each keyword, which is in lower case.
class SshSettings {
public:
    explicit SshSettings(std::string_view text = {});

    std::vector<std::string> all(const std::string& keyword) const;
    /// Empty if it is not set.
    std::string first(const std::string& keyword) const;
    /// The absolute paths on the keyword's line, which may hold spaces.
    std::vector<std::string> paths(const std::string& keyword) const;

private:
    std::map<std::string, std::vector<std::string>> m_values;
};

/// Replaces %h and the like, as ssh_config(5) describes. Throws Failure for a letter that `tokens` lacks.
std::string expandSshTokens(std::string_view text, const std::map<char, std::string>& tokens);

} // namespace npuscope
