#pragma once

#include "core/accelerators/tidl/state.h"

namespace npuscope {

/// Whether the event shows that its run is about a C7x.
bool isTidlEvent(const Event& event);

/// The run has the event already. Throws BadInput.
void foldTidlEvent(TidlState& state, Run& run, const Event& event);

} // namespace npuscope
