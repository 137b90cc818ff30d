#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// Adds the board's load, temperatures and clocks, and warns when they may have disturbed the timing.
void addSystem(Result& result, const Run& run);

} // namespace npuscope
