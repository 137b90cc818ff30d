#pragma once

#include "remote/agent/host_channel.h"
#include "remote/agent/process.h"

namespace npuscope::agent {

/// Removes the temporary files in the cache folder that are this agent's, or those of an agent that was killed.
void removeLeftovers(const std::string& cacheFolder);

/// Files outside the cache folder that a vendor's library is about to write. When this object ends, or the agent is
/// killed, they are removed, and any file that had such a name before is put back.
class StrayFiles {
public:
    /// `paths` are the board's own, without NPUSCOPE_SYSROOT. Throws Failure.
    StrayFiles(HostChannel& host, const std::vector<std::string>& paths);
    StrayFiles(const StrayFiles&) = delete;
    StrayFiles& operator=(const StrayFiles&) = delete;
    ~StrayFiles();

private:
    struct File {
        std::string path;
        /// Where the earlier file waits; empty if there was none.
        std::string aside;
    };

    void restore() const;

    std::vector<File> m_files;
    Pipe m_lifeline;
    /// Outlives a killed agent, and acts once the pipe has closed.
    std::optional<Child> m_cleaner;
};

} // namespace npuscope::agent
