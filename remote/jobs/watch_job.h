#pragma once

#include "remote/jobs/board.h"

namespace npuscope {

/// Records the board's load, temperatures and clocks as a run of their own, until stopped if `seconds` is 0.
ResultPtr watchSystem(Board& board, double seconds, const Path& folder, const JobContext& context);

bool isSystemEvent(const Event& event);

} // namespace npuscope
