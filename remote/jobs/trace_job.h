#pragma once

#include "core/run/launch.h"
#include "remote/jobs/board.h"

namespace npuscope {

struct TraceRequest {
    Launch launch;
    /// Gets the run file.
    Path folder;
    /// Gets what the program prints, as it comes.
    std::function<void(bool isError, const std::string& bytes)> onOutput = [](bool, const std::string&) {};
};

struct TraceOutcome {
    ResultPtr result;
    /// The program's own, if it exited by itself.
    std::optional<int> exitStatus;
};

/// Runs an application or a pipeline on the board and records it. Whatever the program does, the run keeps what
/// arrived and says what happened. Throws BadInput for a launch that makes no sense, and ConnectionLost.
TraceOutcome trace(Board& board, const TraceRequest& request, const JobContext& context);

} // namespace npuscope
