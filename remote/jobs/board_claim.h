#pragma once

#include "remote/jobs/board.h"

namespace npuscope {

/// Waits for anyone else who is measuring on the board, and keeps them off. Then the board's backend may stop what
/// else uses the NPU.
void claimBoard(Board& board, const JobContext& context);

/// The agent starts again what was stopped, at this point or when it loses the host.
void releaseBoard(Board& board);

} // namespace npuscope
