#pragma once

#include "remote/agent/file_store.h"
#include "remote/agent/host_channel.h"
#include "remote/agent/monitor.h"

namespace npuscope::agent {

/// Serves the host's requests one at a time, ending each with a `done` event. It loads no vendor code itself.
class Supervisor {
public:
    Supervisor(HostChannel& host, std::string cacheFolder);
    ~Supervisor();

    /// Returns only by throwing HostGone, or Failure when the host's bytes make no sense.
    [[noreturn]] void serve();

private:
    Json::Object answer(const Event& request);
    Json::Object answerInWorker(const Event& request);
    Json::Object runPassInWorker(const Event& request);
    std::string workFolder() const;
    /// Answers `work_folder` with an empty folder, which lasts until the next `release` at most.
    Json::Object makeWorkFolder() const;
    /// Gives up the stored files that were in use, and removes the temporary ones.
    void release() const;
    Json::Object lock(bool isBoardWide);
    /// Ends what the lock's holder began, and runs the script that it left for this moment.
    void unlock();
    Json::Object watch(const Event& request);
    void forwardSamples(bool isInferring);

    HostChannel& m_host;
    std::string m_cacheFolder;
    FileStore m_store;
    Descriptor m_lock;
    std::string m_scriptOnUnlock;
    std::optional<Monitor> m_monitor;
};

} // namespace npuscope::agent
