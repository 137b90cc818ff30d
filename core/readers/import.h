#pragma once

#include "core/events/event.h"

namespace npuscope {

/// The events of one run, from header to end.
using RunEvents = std::vector<Event>;

/// Reads the output of NXP's delegate. `companion` is the other stream, where the two were saved apart.
/// Throws BadInput.
RunEvents importDelegateLog(const std::string& name, const std::string& text, const std::string& companion);

/// Reads what TI's runtime printed at debug level 1, or its `perf.csv`. Throws BadInput.
RunEvents importTidlLog(const std::string& name, const std::string& text);

bool looksLikePmuSummary(std::string_view text);
/// Reads the raw counts and times of a hand-written profiling summary, one run for each model, and ignores all that
/// its author derived from them. Throws BadInput.
std::vector<RunEvents> importPmuSummary(std::string_view text);

} // namespace npuscope
