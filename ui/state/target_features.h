#pragma once

#include "remote/jobs/backends/backend.h"

namespace npuscope {

class BoardConnection;

/// Which settings bear on a target.
struct TargetFeatures {
    /// Null where there are no events to choose.
    const CounterSet* counters = nullptr;
    /// The compiler that npuscope runs on models for it, if any.
    std::optional<Compiler> compiler;
};

/// A board that has not said what it is may have any of them.
TargetFeatures featuresOf(const BoardInfo& board);
TargetFeatures featuresOf(const BoardConnection& connection);

} // namespace npuscope
