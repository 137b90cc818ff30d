#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// The accelerator that a model was compiled for.
struct NpuConfig {
    /// "U55", "U65" or "U85".
    std::string product;
    int macsPerCycle = 0;

    /// Vela's spelling: "ethos-u65-256".
    std::string name() const;
};

enum class OperationKind { Convolution, Depthwise, Pooling, Elementwise, Dma };

/// The addresses from a feature map's first byte to past its last. Of a rolling buffer, only its first tile.
struct MemoryRange {
    std::uint32_t region = 0;
    std::uint64_t start = 0;
    std::uint64_t end = 0;

    bool overlaps(const MemoryRange& other) const
    {
        return region == other.region && start < other.end && other.start < end;
    }
};

/// One unit of work in a command stream.
struct NpuOperation {
    OperationKind kind = OperationKind::Dma;
    /// "CONV", "MAX_POOL", "ADD", "DMA", ...
    std::string_view type;
    /// Bytes from the first command to this operation's command word, as QREAD counts them.
    std::uint32_t offset = 0;
    // The output block.
    int height = 0;
    int width = 0;
    int depth = 0;
    int inputDepth = 0;
    // The kernel's taps, without dilation.
    int kernelHeight = 1;
    int kernelWidth = 1;
    int stride = 1;
    /// Zero for all but convolutions.
    std::int64_t macs = 0;
    /// Encoded weights read, or the bytes that a DMA moves.
    std::int64_t bytes = 0;
    /// Weights and feature maps that lie in DDR, each counted once: a lower bound on DDR traffic.
    std::int64_t ddrBytes = 0;
    /// What DMAs brought from DDR for it, unless an earlier operation has used that already.
    std::int64_t prefetchedBytes = 0;
    /// The second is empty unless it has two inputs in memory.
    std::array<MemoryRange, 2> reads;
    MemoryRange writes;

    /// "3×3 /2 → 64×64×24"
    std::string describe() const;
};

/// A command at which the stream may stand still while earlier work finishes.
struct NpuWait {
    std::uint32_t offset = 0;
    /// How many operations other than DMAs may still be running afterwards; -1 when it waits for a DMA.
    int kernelsLeft = 0;
};

struct CommandStream {
    NpuConfig config;
    std::uint32_t words = 0;
    std::vector<NpuOperation> operations;
    std::vector<NpuWait> waits;

    std::int64_t macs() const;
    /// The operations other than DMAs.
    std::vector<NpuOperation> kernels() const;
};

/// Reads the header of an `ethos-u` operator's first input. Throws BadInput.
NpuConfig readNpuConfig(std::string_view payload);

/// Decodes all of it, for an Ethos-U55 or U65. Throws BadInput, also when the stream is cut off.
CommandStream decodeCommandStream(std::string_view payload);

} // namespace npuscope
