#pragma once

#include "core/accelerators/ethos/state.h"

namespace npuscope {

/// Whether the event shows that its run is about an Ethos-U.
bool isEthosEvent(const Event& event);

/// The run has the event already. Throws BadInput.
void foldEthosEvent(EthosState& state, Run& run, const Event& event);

} // namespace npuscope
