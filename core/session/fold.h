#pragma once

#include "core/run/run.h"

namespace npuscope {

/// Adds one event. Unknown types are passed over. Throws BadInput for a newer format or past a limit.
void fold(Run& run, const Event& event);
Run fold(const std::vector<Event>& events);

/// Throws BadInput where what the user states contradicts the run.
void checkSuppliedFacts(const Run& run, const SuppliedFacts& supplied);

} // namespace npuscope
