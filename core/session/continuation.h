#pragma once

#include "core/run/run.h"

/// A recording that outgrows its run carries on as another run, which starts with all that describes the first.
namespace npuscope {

/// The latency samples, calls or tracer records that a run holds, which one limit bounds.
std::size_t samplesIn(const Run& run);
/// At most this many are added by `event`.
std::size_t samplesIn(const Event& event);

/// Whether the next run needs `event` too, which is about to be folded into `run`. False for all that keeps arriving
/// for as long as a recording lasts.
bool describesRecording(const Event& event, const Run& run);

/// What a traced application said once, among its calls: its threads' names and the hook's messages.
Event restateCallLog(const CallLog& log);

/// The header of the run that follows the one that began with `header`.
Event continuingHeader(const Event& header);

} // namespace npuscope
