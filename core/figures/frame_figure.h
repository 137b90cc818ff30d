#pragma once

#include "core/analysis/application/frame.h"
#include "core/figures/figure.h"

namespace npuscope {

/// The frame as one stacked bar with the budget line, and below it the longest parts at their places in the bar.
Figure frameFigure(const FrameTime& frame, std::size_t mostRows = 11);

/// The frame's stacked bar alone.
BarRow frameBar(const FrameTime& frame);

/// The frame's bar above the bar that it would have.
Figure whatIfFigure(const FrameTime& frame, const FrameTime& supposed);

/// What a what-if supposes, as in "Drawing took 2.00 ms".
std::vector<std::string> assumptionsOf(const FrameTime& supposed);

/// The largest fact about the frame: its slowest function, or else its models' part.
std::string frameHeadline(const FrameTime& frame);

Meaning meaningOf(CallKind kind);
/// What the legend calls each colour of a frame.
std::map<Meaning, std::string> stageLabels(const FrameTime& frame);
Marker budgetMarker(const FrameTime& frame);

} // namespace npuscope
