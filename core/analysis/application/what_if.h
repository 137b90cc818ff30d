#pragma once

#include "core/analysis/application/frame.h"
#include "core/run/stage_change.h"

namespace npuscope {

/// The frame as it would be after the changes, origin `estimated`. A camera's rate caps it. A change that cannot be
/// made gives an error finding.
FrameTime supposeFrame(const FrameTime& frame, const std::vector<StageChange>& changes, const Results& results);

/// Whether a change can name it: a stage, a function or the remainder.
bool hasPart(const FrameTime& frame, const std::string& name);

/// What removing one part of a frame would bring.
struct StageGain {
    std::string name;
    /// `time`, `gain` and the resulting `fps`.
    Metrics metrics;
    /// What people read in place of the name.
    std::string label;
};

/// For each stage, each heavy function and the whole remainder, largest gain first.
std::vector<StageGain> rankGains(const FrameTime& frame);

} // namespace npuscope
