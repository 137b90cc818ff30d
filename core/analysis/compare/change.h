#pragma once

#include "core/analysis/compare/frame_stretches.h"
#include "core/run/core_pace.h"
#include "core/run/value.h"

#include <vector>

namespace npuscope {

enum class Verdict { Faster, Slower, NoClearChange, NotJudged };

/// "faster", "slower", "no clear change" or "cannot be judged".
std::string_view verdictName(Verdict verdict);

struct ConfidenceInterval {
    double low = 0;
    double high = 0;
};

/// A number before and after.
struct Change {
    Value before;
    Value after;
    /// The 95 % confidence interval of the delta, where the spread is known.
    std::optional<ConfidenceInterval> interval;

    Value delta() const { return after - before; }
    /// Of `before`.
    Value percent() const { return delta() / before * 100; }
    std::optional<ConfidenceInterval> percentInterval() const;
    /// For times: clear when the interval excludes zero.
    Verdict verdict() const;
};

/// A run's latency pass, in ms.
struct ProcessTimes {
    std::vector<double> medians;
    /// Of all its inferences.
    double fastest = 0;
    /// Only where the processor does the work, and both runs had the same one.
    std::optional<CorePace> pace;
};

/// The 95 % confidence interval of the difference between the means of two runs' process medians: Welch's, with an
/// allowance for drift between the runs. Each run needs two processes at least.
std::optional<ConfidenceInterval> differenceInterval(const ProcessTimes& before, const ProcessTimes& after);

/// The cycles that an NPU counted for the inferences of one pass.
struct CountedCycles {
    double mean = 0;
    double standardDeviation = 0;
};

/// The range in which the difference between two runs' cycles lies. Each run counts in one process, so this takes two
/// standard deviations of single inferences, and an allowance for what differs between processes.
ConfidenceInterval cycleInterval(const CountedCycles& before, const CountedCycles& after);

/// The 95 % confidence interval between two traces' mean frames: Welch's on their stretches, with an allowance for what
/// differs between two processes of one program. Each trace needs two frames at least.
std::optional<ConfidenceInterval> frameTimeInterval(const FrameStretches& before, const FrameStretches& after);

} // namespace npuscope
