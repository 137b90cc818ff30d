#pragma once

#include "core/run/run.h"
#include "core/store/event_scanner.h"

namespace npuscope {

/// Folds a stored run. Damaged events are left out, and the run gets a problem that says so. `onEvent` sees each event
/// that was folded, that problem too. Throws BadInput when the first line is not whole, or is of a newer format.
Run foldStored(
    ByteSource source, const std::function<void(Event&&)>& onEvent = [](Event&&) {});

} // namespace npuscope
