#pragma once

#include "core/events/failure.h"

#include <optional>
#include <string_view>
#include <vector>

/// What the readers of console logs share.
namespace npuscope {

/// The whole word after `marker` as a number that is not negative, so that "34[kernel]" is not 34.
std::optional<double> numberAfter(std::string_view line, std::string_view marker);

/// The last line has no end and stops in a number, which may have lost digits.
bool endsInOpenNumber(std::string_view text);

/// A log's lines, less a last one that has one of `markers` and may have lost digits; that adds a note.
/// `firstLine` is the number of the first in its file.
std::vector<std::string_view> wholeLines(std::string_view text, std::initializer_list<std::string_view> markers,
                                         std::vector<Problem>& notes, std::size_t firstLine = 1);

/// Adds a note, unless an earlier line has one.
void noteDamagedLine(std::vector<Problem>& notes, std::size_t line);

Problem failedAtLine(const std::string& what, std::size_t number, std::string_view line);

} // namespace npuscope
