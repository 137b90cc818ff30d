#include "core/analysis/compare/quick_frames.h"

#include "core/analysis/application/application.h"
#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace npuscope {
namespace {

// These are fitted to recorded traces; see docs/comparing.md.
constexpr double quickFraction = 0.05;
constexpr double shortestTraceMilliseconds = 3000;
constexpr double leastWandering = 0.02;
/// The share of the time by which two processes' quick frames may differ.
constexpr double quickFrameAllowance = 0.06;
/// Of each trace's frame time: the most that wandering is taken to explain.
constexpr double mostExplained = 0.2;

} // namespace

std::optional<double> quickFrameTimeOfGroups(std::vector<std::vector<double>> timesByGroup)
{
    double length = 0;
    double frames = 0;
    double sum = 0;
    for (auto& times : timesByGroup) {
        length += std::accumulate(times.begin(), times.end(), 0.0);
        frames += static_cast<double>(times.size());
        sum += static_cast<double>(times.size()) * quantile(times, quickFraction);
    }
    if (length < shortestTraceMilliseconds)
        return std::nullopt;
    return sum / frames;
}

std::optional<double> quickFrameTime(const ApplicationProfile& profile)
{
    std::vector<std::vector<double>> timesByGroup(profile.groups.size());
    for (const auto& frame : profile.frames)
        timesByGroup[frame.group].push_back(frame.time);
    return quickFrameTimeOfGroups(std::move(timesByGroup));
}

std::optional<ConfidenceInterval> traceInterval(const TraceTimes& before, const TraceTimes& after)
{
    const auto byStretches = frameTimeInterval(before.stretches, after.stretches);
    const double delta = after.stretches.mean - before.stretches.mean;
    const bool isPlain = std::abs(delta) > mostExplained * (before.stretches.mean + after.stretches.mean);
    const bool wanders = std::max(before.stretches.unsteadiness, after.stretches.unsteadiness) >= leastWandering;
    if (!byStretches || !before.quickFrame || !after.quickFrame || !wanders || isPlain)
        return byStretches;
    const double quickDelta = *after.quickFrame - *before.quickFrame;
    const double reach = quickFrameAllowance * *before.quickFrame;
    return ConfidenceInterval{std::min(delta, quickDelta - reach), std::max(delta, quickDelta + reach)};
}

} // namespace npuscope
