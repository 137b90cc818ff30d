#pragma once

#include "core/analysis/application/frame.h"
#include "core/run/stage_change.h"

namespace npuscope {

/// The frame as it would be after the changes, origin `estimated`. A camera's rate caps it. A change that cannot be
/// made gives an error finding.
FrameTime supposeFrame(const FrameTime& frame, const std::vector<StageChange>& changes, const Results& results);

/// What removing one part of a frame would bring.
struct StageGain {
    std::string name;
    /// `time`, `gain` and the resulting `fps`.
    Metrics metrics;
};

/// For each stage and the remainder, largest gain first.
std::vector<StageGain> rankGains(const FrameTime& frame);

} // namespace npuscope
