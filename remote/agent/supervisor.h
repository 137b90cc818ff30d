#pragma once

#include "remote/agent/file_store.h"

namespace npuscope::agent {

/// Serves the host's requests one at a time, ending each with a `done` event. It loads no vendor code itself.
class Supervisor {
public:
    Supervisor(HostChannel& host, std::string cacheFolder);

    /// Returns only by throwing HostGone, or Failure when the host's bytes make no sense.
    [[noreturn]] void serve();

private:
    Json::Object answer(const Event& request);
    Json::Object lock();

    HostChannel& m_host;
    std::string m_cacheFolder;
    FileStore m_store;
    Descriptor m_lock;
};

} // namespace npuscope::agent
