#pragma once

#include "core/events/descriptor.h"
#include "remote/link/ssh_link.h"

#include <libssh/libssh.h>

/// The steps of openSshLink().
namespace npuscope::ssh {

constexpr std::chrono::seconds timeout{10};

/// One of the session's text options; empty if it is not set.
std::string option(ssh_session session, ssh_options_e which);

/// libssh expands %d, %h and the like in the paths that it is given.
std::string withPercentEscaped(const std::string& path);

/// Opens a TCP connection. Unlike libssh's own attempt, this one can be cancelled while the name is looked up.
Descriptor connectSocket(const std::string& host, int port, const std::stop_token& stop);

/// Points the session at the files of known hosts, before it connects. Returns the one that may be written.
std::string useKnownHosts(ssh_session session, const SshOptions& options);
/// Throws unless the server's key is on record, or the user agrees to put it there.
void verifyHostKey(ssh_session session, const std::string& knownHostsFile, const SshPrompts& prompts);

/// Tries no credentials, then keys and the agent, then keyboard-interactive and a password.
void logIn(ssh_session session, const SshOptions& options);

} // namespace npuscope::ssh
