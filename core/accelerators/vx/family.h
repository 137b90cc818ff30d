#pragma once

#include "core/accelerators/delegate_npu.h"

namespace npuscope {

/// The i.MX 8M Plus's NPU, behind the VX delegate.
const DelegateNpuFamily& vxFamily();

/// How a model came by its compiled graphs, before the first pass.
struct VxCompilation {
    /// Unset when an earlier run did the work.
    std::optional<double> nanoseconds;
    /// False if the compilation left nothing for later processes to load.
    bool isCached = false;
};

Event toEvent(const VxCompilation& compilation);

} // namespace npuscope
