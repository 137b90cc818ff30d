#pragma once

#include "core/accelerators/ethos/command_stream.h"
#include "tests/boards/npu_execution.h"

#include <random>

/// The silicon that the stand-in delegate pretends to drive. Its figures are made up, but they depend on the command
/// stream and the event, and are consistent with each other as a real NPU's are. Tests use it as the known truth.
namespace npuscope::standin {

/// Cycles before the first operation and after the last, which count as idle.
constexpr std::uint64_t setUpCycles = 8600;
constexpr std::uint64_t tearDownCycles = 700;
/// The cycle counter starts before the event counters and stops after them.
constexpr std::uint64_t counterLeadCycles = 681;

/// Zero for a DMA, which runs beside the other operations.
std::uint64_t cyclesOf(const NpuOperation& operation);
std::uint64_t totalCycles(const CommandStream& stream);
/// What event `index` counts in a run of `cycles`.
std::uint64_t countOf(int index, const CommandStream& stream, std::uint64_t weightBytes, std::uint64_t cycles);

/// How far the parser gets ahead of execution.
struct Pipeline {
    /// The hardware is documented to allow two.
    int operationsInFlight = 2;
    /// While it waits to issue an operation, QREAD is past that command word and not at it.
    bool readsWordFirst = false;
};

/// Runs the stream with a little jitter. Polls come unevenly and some are missed. A stream that ends within one
/// poll leaves none.
Execution execute(const CommandStream& stream, Pipeline pipeline, std::mt19937& random);

} // namespace npuscope::standin
