#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// `isLive` says that the run is still being recorded, as opposed to having been cut short.
ResultPtr analyse(const Run& run, bool isLive = false);

} // namespace npuscope
