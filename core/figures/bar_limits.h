#pragma once

#include "core/figures/figure.h"

/// Keeping a chart legible whatever the number of models, layers or threads.
namespace npuscope {

/// As many as a slide holds in type that can be read from the back of a room.
constexpr std::size_t mostBars = 15;

/// For each score, whether it is among the `most` highest. Of equal scores the earlier wins.
std::vector<bool> amongHighest(const std::vector<double>& scores, std::size_t most);

/// Keeps the `most` rows with the highest scores, in their order. Returns the former places of the others.
std::vector<std::size_t> keepHighestRows(std::vector<BarRow>& rows, const std::vector<double>& scores,
                                         std::size_t most = mostBars);

/// Of stacked segments their sum, and of those side by side the longest.
double barLength(const BarRow& row, bool sideBySide = false);

/// "1.71 ms to 4.20 ms", or one value where both ends read the same. There must be a value.
std::string describeRange(const std::vector<double>& values, std::string (*format)(double));

/// Appends the row for all that has no row of its own. It gets its words but no bar, if that would flatten the others.
void addRestRow(std::vector<BarRow>& rows, BarRow rest);

double columnHeight(const StripChart::Column& column);
/// One stall of a second would flatten all other frames, so the axis ends at a few times the usual height. There must
/// be a column.
double stripTop(const StripChart& chart);

} // namespace npuscope
