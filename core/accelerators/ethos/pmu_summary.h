#pragma once

#include "core/readers/importer.h"

#include <array>

namespace npuscope {

/// The events that a summary's four counter rows claim by their labels, in the order of the rows.
inline constexpr std::array<int, 4> labelledEvents{40, 62, 5, 2};

bool looksLikePmuSummary(std::string_view text);
/// Reads the raw counts and times of a hand-written profiling summary, one run for each model, and ignores all that
/// its author derived from them. Throws BadInput.
std::vector<RunEvents> importPmuSummary(std::string_view text);

/// Names the counts that were named from those labels after `events` instead.
void relabelCounts(Metrics& metrics, const std::vector<int>& events);

} // namespace npuscope
