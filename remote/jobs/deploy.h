#pragma once

#include "core/run/finding_ids.h"
#include "remote/jobs/job_context.h"
#include "remote/link/link.h"

namespace npuscope {

struct StartedAgent {
    std::unique_ptr<Process> process;
    std::string cacheFolder;
    /// What was read beyond the agent's greeting.
    std::string firstBytes;
};

/// The connection to a board is gone, or cannot be trusted any more. Only connecting again helps.
class ConnectionLost : public Failure {
public:
    explicit ConnectionLost(const std::string& cause)
        : Failure(finding::connectionLost, cause, "Check the board's power and network, then connect again.")
    {
    }
};

/// Starts the agent that suits the board, uploading it first unless the board has that very build, whole.
/// It needs only a POSIX shell there. `environment` holds NAME=VALUE entries. `patience` is how long the shell may take
/// to answer, and an upload may stand still. Throws Failure.
StartedAgent startAgent(Link& link, const std::vector<std::string>& environment, const JobContext& context,
                        std::chrono::seconds patience = std::chrono::seconds(20));

} // namespace npuscope
