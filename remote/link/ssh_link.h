#pragma once

#include "remote/link/link.h"

#include <functional>
#include <optional>

namespace npuscope {

struct SshAddress {
    /// Empty and zero leave the choice to ssh_config.
    std::string user;
    std::string host;
    int port = 0;

    /// Reads "[user@]host[:port]", with an IPv6 address in brackets if a port follows. Throws BadInput.
    static SshAddress parse(std::string_view text);
};

struct HostKey {
    std::string host;
    std::string type;
    /// As `ssh-keygen -l` prints it: "SHA256:…".
    std::string fingerprint;
    /// Another key is on record for this host.
    bool hasChanged = false;
};

/// The questions that connecting may raise. They are asked on the connecting thread. An unset one is declined.
struct SshPrompts {
    std::function<bool(const HostKey&)> trustHostKey;
    /// A password, a passphrase or a server's own question. The answer is used once and never stored.
    std::function<std::optional<std::string>(const std::string& question, bool mayEcho)> ask;
};

struct SshOptions {
    std::string identityFile;
    /// Empty for npuscope's own file, with ssh's files trusted too but never written.
    std::string knownHostsFile;
    SshPrompts prompts;
};

/// Connects, checks the host key and logs in. Throws Failure, and Cancelled once `stop` is requested.
std::unique_ptr<Link> openSshLink(const SshAddress& address, const SshOptions& options, const std::stop_token& stop);

} // namespace npuscope
