#pragma once

#include "remote/jobs/board.h"

namespace npuscope {

/// Waits for anyone else who is measuring on the board, and keeps them off. If TI's demo is running and the context
/// agrees, that is stopped.
void claimBoard(Board& board, const JobContext& context);

/// The agent starts the demo again at this point, or when it loses the host.
void releaseBoard(Board& board);

} // namespace npuscope
