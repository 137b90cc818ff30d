#pragma once

#include "core/run/run.h"

namespace npuscope {

/// Where a run's model ran, or would run: on the CPU only if nothing else took any part of it.
Placement placementOf(const Run& run);

} // namespace npuscope
