#pragma once

#include "core/accelerators/ethos/counters.h"

namespace npuscope {

/// The error or warning that the counts call for, if any.
std::optional<Finding> judgeNpuHealth(const NpuHealth& health, RunSource source);

void addEthosCaveats(Result& result, const Run& run);

} // namespace npuscope
