#pragma once

#include "core/accelerators/ethos/command_stream.h"
#include "core/accelerators/ethos/npu_inferences.h"

/// From the firmware's polls of QREAD to cycles per operation.
///
/// QREAD is where the NPU's parser stands, which is past the operation that is executing: at the next command word,
/// or one or two operations further, since that many may be in flight. How far is not documented, so each distance
/// is tried, and the one is kept whose cycles best follow the operations' sizes. An NPU may behave in a way that
/// none of them describes, so the answer is then tested.
namespace npuscope {

/// One run of one `ethos-u` operator. It refers to the records of its pass.
struct NpuTrace {
    std::span<const TraceRecord> records;
    /// The cycle counter.
    std::uint64_t cycles = 0;
};

/// The run's own part of what was printed: without the junk first slot, and without earlier runs that piled up.
NpuTrace ownTrace(std::span<const TraceRecord> printed, std::uint64_t cycles);

/// One `ethos-u` operator's mean cycles over several traces.
struct TracedCycles {
    /// For each operation other than a DMA. Time spent waiting for a DMA goes to the operation in hand.
    std::vector<double> operations;
    /// Most of an operation's cycles came from stretches that it shared with others, and were split by size.
    std::vector<bool> isShared;
    /// Before the first poll that saw anything. With `operations` it adds up to the cycle counter.
    double setUp = 0;
    /// The shortest distance between two polls; nothing briefer can be told apart.
    double resolution = 0;
    int runAhead = 0;
    /// QREAD stood where no lead has it, another lead may be right and gives other cycles, or most cycles were not
    /// seen to be any one operation's.
    bool isInDoubt = false;
};

/// Each trace must have records.
TracedCycles attributeCycles(const CommandStream& stream, const std::vector<NpuTrace>& traces);

/// False when the trace runs past the stream's end, or stops short of work that no poll could have missed.
bool couldBeTraceOf(const CommandStream& stream, const NpuTrace& trace);

/// For a log without its model: a stream with one operation ending at each position that was seen.
CommandStream streamOfPositions(const std::vector<NpuTrace>& traces);

} // namespace npuscope
