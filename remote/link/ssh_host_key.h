#pragma once

#include "remote/link/ssh_config.h"

#include <libssh/libssh.h>

namespace npuscope::ssh {

/// What the files of known hosts say about one destination. libssh's own check passes over @revoked and negated
/// patterns, and stops at the first line that it cannot read.
class KnownHosts {
public:
    /// Throws Failure if the file that may be written cannot be read.
    KnownHosts(const Destination& destination, const SshOptions& options);

    std::vector<std::string> keyTypes() const;
    /// Throws unless the server's key is on record, or the user agrees to put it there.
    void verify(ssh_session session, const SshPrompts& prompts) const;

private:
    struct Entry {
        std::string marker;
        std::string type;
        /// In Base64.
        std::string key;
        /// The file and the line.
        std::string place;
        /// It names the host, but without the port that is in use.
        bool lacksPort = false;
    };

    void read(const std::string& file);
    void record(const std::string& type, const std::string& key) const;
    Failure distrust(const HostKey& key) const;

    std::string m_host;
    /// "host" or "[host]:port", as the files spell it.
    std::string m_name;
    std::string m_ownFile;
    std::vector<Entry> m_entries;
};

} // namespace npuscope::ssh
