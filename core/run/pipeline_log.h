#pragma once

#include "core/events/event.h"

namespace npuscope {

/// One buffer leaving a pad, in ns on GStreamer's clock.
struct PadRecord {
    std::int64_t timestamp = 0;
    /// Since it entered the element, or for a sink since it left the source.
    std::int64_t latency = 0;
};

struct TracedPad {
    std::string element;
    std::string pad;
    /// As the log names it; empty where lines lack their prefix.
    std::string thread;
    /// Set for the end-to-end records of a sink, to the source element that they start at.
    std::string source;
    std::vector<PadRecord> records;
};

/// What GStreamer's latency tracer recorded.
struct PipelineLog {
    /// In the order of their first records.
    std::vector<TracedPad> pads;
    /// Records that were cut off or garbled, and the line of the first.
    std::size_t damagedRecords = 0;
    std::size_t firstDamagedLine = 0;
    /// The lines of GStreamer's debug log that describe the pipeline.
    std::string debugLog;
};

/// Adds a `tracer_records` event. Throws BadInput past the limit of samples.
void foldPipeline(PipelineLog& log, const Event& event);

} // namespace npuscope
