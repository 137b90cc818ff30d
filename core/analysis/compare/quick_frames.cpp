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

std::optional<double> quickFrameTime(std::vector<double> frameTimes)
{
    if (std::accumulate(frameTimes.begin(), frameTimes.end(), 0.0) < shortestTraceMilliseconds)
        return std::nullopt;
    return quantile(frameTimes, quickFraction);
}

std::optional<double> quickFrameTime(const ApplicationProfile& profile)
{
    std::vector<std::vector<double>> timesByGroup(profile.groups.size());
    double length = 0;
    for (const auto& frame : profile.frames) {
        timesByGroup[frame.group].push_back(frame.time);
        length += frame.time;
    }
    if (length < shortestTraceMilliseconds)
        return std::nullopt;
    double sum = 0;
    for (auto& times : timesByGroup)
        sum += static_cast<double>(times.size()) * quantile(times, quickFraction);
    return sum / static_cast<double>(profile.frames.size());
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
