#pragma once

#include "remote/jobs/board.h"

namespace npuscope {

/// What the user must know before agreeing to have the board's demo stopped.
constexpr const char* demoSideEffects =
    "Stopping and starting the demo each run the board's init_script.sh, which resets camera formats and routes and "
    "sets the imaging clocks. You would have to set up your cameras again.";

/// Waits for anyone else who is measuring on the board, and keeps them off. Then the board's backend may stop what
/// else uses the NPU.
void claimBoard(Board& board, const JobContext& context);

/// The agent starts again what was stopped, at this point or when it loses the host.
void releaseBoard(Board& board);

} // namespace npuscope
