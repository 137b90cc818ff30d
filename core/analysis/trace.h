#pragma once

#include "core/model/command_stream.h"
#include "core/readers/delegate_text.h"

/// From the firmware's polls of QREAD to cycles per operation.
///
/// QREAD is where the NPU's parser stands, which is past the operation that is executing: at the next command word,
/// or one or two operations further, since that many may be in flight. How far is not documented, so each distance
/// is tried, and the one is kept whose cycles best follow the operations' sizes.
namespace npuscope {

/// The records of the reading's own run: without the junk first slot, and without earlier runs that piled up.
std::vector<TraceRecord> ownRecords(const NpuReading& reading);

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
};

/// Each reading must have a cycle count and records of its own.
TracedCycles attributeCycles(const CommandStream& stream, const std::vector<const NpuReading*>& readings);

/// False when the trace runs past the stream's end, or stops short of work that no poll could have missed.
bool couldBeTraceOf(const CommandStream& stream, const NpuReading& reading);

/// For a log without its model: a stream with one operation ending at each position that was seen.
CommandStream streamOfPositions(const std::vector<const NpuReading*>& readings);

} // namespace npuscope
