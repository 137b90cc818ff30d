#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// A node as the runtime ran it.
struct TimedNode {
    Layer layer;
    /// The model's operators that it stands for: one, or all that a delegate took over.
    std::vector<int> operators;
};

struct TimedNodes {
    std::vector<TimedNode> nodes;
    /// Mean time of the whole inference in the same pass, in ms.
    Value total;
};

/// The nodes pass's means, in order of execution; empty without such a pass.
TimedNodes timeNodes(const Run& run);

} // namespace npuscope
