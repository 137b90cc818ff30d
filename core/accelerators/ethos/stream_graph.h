#pragma once

#include "core/accelerators/ethos/command_stream.h"

namespace npuscope {

/// How one operation other than a DMA is tied to the others of its stream.
struct KernelLinks {
    /// The earlier kernels whose output it reads.
    std::vector<int> producers;
    /// It reads something that is neither a constant nor written by this stream.
    bool readsInput = false;
    bool isRead = false;
};

/// One for each kernel. A stream names no tensors, so this follows from the addresses that are read and written.
std::vector<KernelLinks> linkKernels(const CommandStream& stream);

} // namespace npuscope
