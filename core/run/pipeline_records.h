#pragma once

#include "core/run/pipeline_log.h"

#include <tuple>

/// The writing side of the `tracer_records` event.
///
/// Its `pads` each announce a `count` of records, which follow pad by pad in the payload. A record is two LEB128
/// numbers: the zigzag-coded step from the pad's previous time stamp in this event (from 0 at first), and the latency.
namespace npuscope {

constexpr std::size_t mostTracedPads = 1024;
/// In ns; about 31 years. Sums and differences of such times cannot overflow.
constexpr std::int64_t longestTracedTime = 999'999'999'999'999'999;

/// Element, pad and source.
using PadKey = std::tuple<std::string, std::string, std::string>;

/// A pad's records on their way into an event.
struct PackedPad {
    PadKey key;
    std::string thread;
    std::string bytes;
    std::size_t count = 0;
    std::int64_t lastTimestamp = 0;

    void add(PadRecord record);
};

/// Pads without records are left out.
Event tracerRecordsEvent(const std::vector<PackedPad>& pads, std::size_t damagedRecords, std::size_t firstDamagedLine);

/// Throws BadInput past either limit.
void checkTracedSize(std::size_t pads, std::size_t records);

} // namespace npuscope
