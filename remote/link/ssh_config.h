#pragma once

#include "core/text/ssh_text.h"
#include "remote/link/ssh_link.h"

namespace npuscope::ssh {

/// What the user's SSH configuration makes of an address.
struct Destination {
    /// The host as the user wrote it.
    std::string alias;
    std::string host;
    int port = 22;
    /// Empty for this computer's user.
    std::string user;
    /// The command that carries the connection, from ProxyJump or ProxyCommand; empty for a direct one.
    std::vector<std::string> proxy;
    /// That line of the configuration.
    std::string proxyLine;
    std::vector<std::string> identityFiles;
    std::vector<std::string> knownHostsFiles;
    /// Empty for the one in SSH_AUTH_SOCK.
    std::string agentSocket;
    SshSettings settings;

    std::string describe() const { return host + " port " + std::to_string(port); }
};

/// Asks `ssh -G`, because libssh reads only part of the configuration's language, and another part in each version.
/// Throws Failure.
Destination resolve(const SshAddress& address, const std::stop_token& stop);

} // namespace npuscope::ssh
