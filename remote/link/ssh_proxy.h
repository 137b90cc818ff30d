#pragma once

#include "remote/link/child_process.h"
#include "remote/link/ssh_config.h"

namespace npuscope::ssh {

/// The running command of a ProxyJump or ProxyCommand line.
class Proxy {
public:
    /// Throws Failure.
    explicit Proxy(const Destination& destination);
    ~Proxy();

    /// What leads to the board's SSH server.
    Descriptor takeSocket() { return std::move(m_stream.ours); }
    /// Blames the proxy, in its own last words or else with `reason`.
    Failure failure(const std::string& reason) const;

private:
    const Destination& m_destination;
    SocketPair m_stream;
    /// A file, since a pipe that nobody reads would fill up and stop the command.
    Descriptor m_complaints;
    QProcess m_process;
};

} // namespace npuscope::ssh
