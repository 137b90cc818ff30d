#pragma once

#include "remote/jobs/job_context.h"
#include "remote/link/link.h"

namespace npuscope {

struct StartedAgent {
    std::unique_ptr<Process> process;
    std::string cacheFolder;
    /// What was read beyond the agent's greeting.
    std::string firstBytes;
};

/// Starts the agent that suits the board, uploading it first unless the board has that very build.
/// It needs only a POSIX shell there. `environment` holds NAME=VALUE entries. Throws Failure.
StartedAgent startAgent(Link& link, const std::vector<std::string>& environment, const JobContext& context);

} // namespace npuscope
