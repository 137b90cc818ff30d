#pragma once

#include "core/analysis/application/application.h"
#include "core/analysis/application/frame.h"

namespace npuscope {

/// Which of an application's frames to show as its frame.
struct FrameChoice {
    /// The median and the p95 are single frames, so that their parts add up.
    enum class Statistic { Mean, Median, P95, One };

    Statistic statistic = Statistic::Mean;
    /// For One.
    std::size_t frame = 0;
    /// The label of the only group to look at; empty for all frames.
    std::string group;

    bool operator==(const FrameChoice&) const = default;
};

/// The frame that a choice means; for the mean, the median one. The profile must have frames.
std::size_t chosenFrame(const ApplicationProfile& profile, const FrameChoice& choice);

/// `results` supply each model's time alone.
FrameTime tracedFrame(const ResultPtr& trace, const FrameChoice& choice, double targetFps, const Results& results);
/// For a caller that needs no budget and no times on the bench.
FrameTime meanFrame(const ResultPtr& trace);

} // namespace npuscope
