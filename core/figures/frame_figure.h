#pragma once

#include "core/analysis/frame.h"
#include "core/figures/figure.h"

namespace npuscope {

/// The frame as one stacked bar with the budget line, and below it each stage at its place in the bar.
Figure frameFigure(const FrameTime& frame);

} // namespace npuscope
