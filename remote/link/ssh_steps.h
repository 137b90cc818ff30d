#pragma once

#include "core/events/descriptor.h"
#include "remote/link/ssh_config.h"

#include <libssh/libssh.h>

/// The steps of openSshLink().
namespace npuscope::ssh {

using Session = std::unique_ptr<ssh_session_struct, decltype(&ssh_free)>;

constexpr std::chrono::seconds timeout{10};

/// Tells libssh how to log in, and keeps it from reading any configuration or known hosts by itself.
void configure(ssh_session session, const Destination& destination);

/// Offers the algorithms that the configuration allows. Throws Failure if libssh has none of a kind.
void chooseAlgorithms(ssh_session session, const Destination& destination,
                      const std::vector<std::string>& knownKeyTypes);
/// Puts libssh's `error` in the user's terms, if it says that the two ends have no algorithm of a kind in common.
std::optional<Failure> findAlgorithmMismatch(std::string_view error, const Destination& destination);

/// Opens a TCP connection. Unlike libssh's own attempt, this one can be cancelled while the name is looked up.
Descriptor connectSocket(const std::string& host, int port, const std::stop_token& stop);

/// Tries no credentials, then keys and the agent, then keyboard-interactive and a password.
void logIn(ssh_session session, const std::string& host, const SshOptions& options);

} // namespace npuscope::ssh
