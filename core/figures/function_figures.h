#pragma once

#include "core/analysis/application/frame.h"
#include "core/figures/figure.h"
#include "core/figures/table.h"

/// A traced application's own code. A row or a span that belongs to a function has that function's id as its key.
namespace npuscope {

/// A flame graph of the frame: its functions, their lines, the stages that those call, and each model's layers.
Figure functionsFigure(const FrameTime& frame);

/// The functions of the frame's thread, heaviest first, and then those of other threads and processes.
Table functionsTable(const FrameTime& frame);

/// The lines of a function that the run keeps, in order, with their time. Empty for an unknown key.
Table sourceTable(const FrameTime& frame, const std::string& functionKey);

/// "app.py:41", with "and 2 more" where a stage is called from several lines; empty where it was not sampled.
std::string describeCallSites(const StageTime& stage);

} // namespace npuscope
