#pragma once

#include "remote/agent/host_channel.h"

#include <sys/types.h>

#include <map>

namespace npuscope::agent {

/// Sends `usage` events on the trace's clock: each core's line of /proc/stat, and the resident memory of a process's
/// descendants.
class UsageMeter {
public:
    explicit UsageMeter(pid_t ancestor);

    void sendIfDue(HostChannel& host);

private:
    void findDescendants();
    std::int64_t residentBytes() const;

    pid_t m_ancestor;
    /// Every process, with its parent. Each is read only once, since a board may have hundreds.
    std::map<pid_t, pid_t> m_parents;
    std::vector<pid_t> m_descendants;
    Clock::time_point m_next = Clock::now();
    std::int64_t m_round = 0;
};

} // namespace npuscope::agent
