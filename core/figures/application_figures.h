#pragma once

#include "core/analysis/application/chosen_frame.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"

/// Each takes a frame that has a trace.
namespace npuscope {

/// The frames from `first` up to `end`, as far as there are any.
struct FrameRange {
    std::size_t first = 0;
    std::size_t end = SIZE_MAX;
};

/// A stacked column for each frame, keyed by its index. Where they are too many, the worst of each stretch stands for
/// it.
Figure frameStripFigure(const FrameTime& frame, const FrameChoice& choice, FrameRange range = {});

/// All frames on one axis: each thread's functions and calls, each core's load, and the application's memory. Its focus
/// is the chosen frame, unless that is the mean. A model's call is keyed by its path on the board.
Figure timelineFigure(const FrameTime& frame, const FrameChoice& choice);

/// Says why there is no chart, for a frame whose trace is missing or has no whole frame.
Figure figureWithoutFrames(const FrameTime& frame, const char* title);

/// Every traced function, by thread.
Table callsTable(const Result& trace);
Table groupsTable(const Result& trace);

} // namespace npuscope
