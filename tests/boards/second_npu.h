#pragma once

#include "tests/boards/npu_execution.h"

#include <random>
#include <string_view>

/// Another made-up NPU, which shares no code with the product. It reads commands by Arm's register definitions, as
/// Vela's source has them, prices them by rules of its own, and can read ahead in ways that the product does not try.
namespace npuscope::standin {

struct Command {
    enum class Kind { Set, Kernel, Dma, KernelWait, DmaWait };

    Kind kind = Kind::Set;
    /// In bytes from the first command.
    std::uint32_t offset = 0;
    /// For a wait, how many kernels or transfers may still be running after it.
    std::size_t outstanding = 0;
    std::uint64_t macs = 0;
    std::uint64_t cycles = 0;
};

/// Of an `ethos-u` operator's first input. STOP is a wait for all kernels. Throws std::out_of_range.
std::vector<Command> walkCommands(std::string_view payload);

struct FrontEnd {
    /// Kernels that may be issued and not yet finished.
    std::size_t kernelsInFlight = 2;
    /// Commands are fetched into a buffer of this size, half of it at a time, and QREAD is where fetching has got to.
    /// With 0, QREAD is the command in hand.
    std::uint32_t fetchBufferBytes = 0;
};

Execution runCommands(const std::vector<Command>& commands, FrontEnd frontEnd, std::mt19937& random);

} // namespace npuscope::standin
