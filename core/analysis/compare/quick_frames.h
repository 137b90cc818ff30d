#pragma once

#include "core/analysis/compare/change.h"

/// Whatever shares the processor only ever adds time. So where it makes a trace wander, the trace's quickest frames
/// still show what the program needs, provided that it is long enough to have some that were left alone.
namespace npuscope {

/// In ms. Nothing for a trace of under 3 s.
/// Each group of frames counts by its size, since frames that run fewer models are quick for that reason.
std::optional<double> quickFrameTimeOfGroups(std::vector<std::vector<double>> timesByGroup);
std::optional<double> quickFrameTime(const ApplicationProfile& profile);

struct TraceTimes {
    FrameStretches stretches;
    std::optional<double> quickFrame;
};

/// The 95 % interval of the change in frame time: by the quick frames where either trace wanders and the change is not
/// plain anyway, and otherwise by the stretches. It includes the measured change.
std::optional<ConfidenceInterval> traceInterval(const TraceTimes& before, const TraceTimes& after);

} // namespace npuscope
