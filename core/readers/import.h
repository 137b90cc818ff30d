#pragma once

#include "core/events/event.h"

namespace npuscope {

/// The events of one run, from header to end.
using RunEvents = std::vector<Event>;

/// The importers of log_import.h, for a text that is at hand whole. They throw BadInput.
RunEvents importDelegateLog(const std::string& name, const std::string& text, const std::string& companion);
RunEvents importTidlLog(const std::string& name, const std::string& text);

bool looksLikePmuSummary(std::string_view text);
/// Reads the raw counts and times of a hand-written profiling summary, one run for each model, and ignores all that
/// its author derived from them. Throws BadInput.
std::vector<RunEvents> importPmuSummary(std::string_view text);

} // namespace npuscope
