#include "core/analysis/compare/frame_stretches.h"

#include "core/analysis/application/application.h"
#include "core/analysis/model/latency.h"
#include "core/analysis/statistics.h"
#include "core/run/pipeline_log.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// A first inference may compile its model, which says nothing of how the frames vary.
std::ptrdiff_t startUpFrames(const std::vector<double>& frameTimes)
{
    constexpr std::ptrdiff_t mostFrames = 3;
    const double slow = 2 * median(frameTimes);
    std::ptrdiff_t count = 0;
    for (std::ptrdiff_t index = 0; index < std::min(mostFrames, std::ssize(frameTimes) / 4); ++index) {
        if (frameTimes[static_cast<std::size_t>(index)] > slow)
            count = index + 1;
    }
    return count;
}

double millisecondsBetween(const PadRecord& first, const PadRecord& second)
{
    return (static_cast<double>(second.timestamp) - static_cast<double>(first.timestamp)) / nanosecondsPerMillisecond;
}

} // namespace

FrameStretches stretchesOf(const std::vector<double>& frameTimes)
{
    constexpr std::ptrdiff_t mostStretches = 8;
    if (frameTimes.empty())
        return {};
    const auto first = frameTimes.begin() + startUpFrames(frameTimes);
    const auto frames = frameTimes.end() - first;
    const auto count = std::min(frames, mostStretches);
    FrameStretches stretches{.mean = mean(frameTimes)};
    for (std::ptrdiff_t index = 0; index < count; ++index)
        stretches.means.push_back(mean({first + frames * index / count, first + frames * (index + 1) / count}));
    if (count > 1 && mean(stretches.means) > 0)
        stretches.unsteadiness = standardDeviation(stretches.means) / mean(stretches.means);
    return stretches;
}

FrameStretches stretchesOf(const ApplicationProfile& profile)
{
    std::vector<double> times;
    times.reserve(profile.frames.size());
    std::vector<std::vector<double>> timesByGroup(profile.groups.size());
    for (const auto& frame : profile.frames) {
        times.push_back(frame.time);
        timesByGroup[frame.group].push_back(frame.time);
    }
    auto stretches = stretchesOf(times);
    // A face that comes and goes moves the stretches, but says nothing of how steady the board is.
    std::vector<double> typicalTimes;
    std::ranges::transform(timesByGroup, std::back_inserter(typicalTimes), median);
    for (std::size_t index = 0; index < times.size(); ++index)
        times[index] += stretches.mean - typicalTimes[profile.frames[index].group];
    stretches.unsteadiness = std::min(stretches.unsteadiness, stretchesOf(times).unsteadiness);
    return stretches;
}

FrameStretches stretchesOf(const PipelineLog& log, double frameTime)
{
    const auto mismatch = [&](const TracedPad& pad) {
        const auto& records = pad.records;
        if (records.size() < 2)
            return HUGE_VAL;
        return std::abs(millisecondsBetween(records.front(), records.back()) / static_cast<double>(records.size() - 1)
                        - frameTime);
    };
    const auto pad = std::ranges::min_element(log.pads, {}, mismatch);
    if (pad == log.pads.end() || mismatch(*pad) > 1e-3 * frameTime)
        return {};
    std::vector<double> intervals;
    intervals.reserve(pad->records.size());
    for (std::size_t index = 1; index < pad->records.size(); ++index)
        intervals.push_back(millisecondsBetween(pad->records[index - 1], pad->records[index]));
    return stretchesOf(intervals);
}

} // namespace npuscope
