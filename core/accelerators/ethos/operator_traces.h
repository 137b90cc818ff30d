#pragma once

#include "core/accelerators/ethos/qread.h"
#include "core/run/run.h"

namespace npuscope {

/// What the traced inferences hold for the reading at one position.
struct OperatorTraces {
    /// Those that have records.
    std::vector<NpuTrace> traces;
    /// The cycle counter of each traced inference, with or without records.
    std::vector<double> cycles;
    bool hasOverflowed = false;
};

/// From the traced inferences that have so many readings; for 0, as many as the first. Empty if there are none.
std::vector<OperatorTraces> tracesByOperator(const Run& run, std::size_t readings);

} // namespace npuscope
