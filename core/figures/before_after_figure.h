#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"

/// Two traces side by side.
namespace npuscope {

/// Both frames' bars on one axis, and below them the largest differences, which lead from the one's end to the other's.
/// It says what is missing unless the comparison is of two applications' frames.
Figure beforeAfterFigure(const std::optional<Comparison>& comparison);

/// "Faster: 78.7 → 22.4 ms". Both sides must have a time.
std::string frameVerdict(const Change& time);

/// In the frame's order, with the frame as their total.
Table stageChangesTable(const Comparison& comparison);
/// Largest change first.
Table functionChangesTable(const Comparison& comparison);

} // namespace npuscope
