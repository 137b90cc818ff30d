#include "core/analysis/application/chosen_frame.h"

#include "core/analysis/application/functions.h"
#include "core/analysis/model/headline.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

namespace npuscope {
namespace {

using Statistic = FrameChoice::Statistic;

/// A group that does not exist, or not yet, stands for all.
std::vector<std::size_t> framesAmong(const ApplicationProfile& profile, const std::string& label)
{
    const auto group =
        static_cast<std::size_t>(std::ranges::find(profile.groups, label, &FrameGroup::label) - profile.groups.begin());
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < profile.frames.size(); ++index) {
        if (group == profile.groups.size() || profile.frames[index].group == group)
            indexes.push_back(index);
    }
    return indexes;
}

/// As a frame runs, with the marks among the models. The first calls may be start-up's, so their order says less.
std::vector<std::size_t> stagesInOrder(const ApplicationProfile& profile)
{
    std::vector<std::size_t> indexes(profile.stages.size());
    std::iota(indexes.begin(), indexes.end(), 0);
    std::ranges::stable_sort(indexes, {}, [&](std::size_t index) {
        return profile.stages[index].kind == CallKind::Stage ? CallKind::Model : profile.stages[index].kind;
    });
    return indexes;
}

std::string describeChoice(const ApplicationProfile& profile, const FrameChoice& choice)
{
    const auto count = framesAmong(profile, choice.group).size();
    const auto among = formatCounted(count, "frame") + (count < profile.frames.size() ? " with " + choice.group : "");
    if (choice.statistic == Statistic::Mean)
        return "Mean of " + among;
    const auto frame = "Frame " + formatNumber(static_cast<double>(chosenFrame(profile, choice) + 1));
    return choice.statistic == Statistic::One
        ? frame
        : fmt::format("{}, the {} of {}", frame, choice.statistic == Statistic::Median ? "median" : "p95", among);
}

} // namespace

std::size_t chosenFrame(const ApplicationProfile& profile, const FrameChoice& choice)
{
    if (choice.statistic == Statistic::One)
        return std::min(choice.frame, profile.frames.size() - 1);
    auto indexes = framesAmong(profile, choice.group);
    const auto rank = indexes.begin()
        + std::lround((choice.statistic == Statistic::P95 ? 0.95 : 0.5) * static_cast<double>(indexes.size() - 1));
    std::ranges::nth_element(indexes, rank, {}, [&](std::size_t index) { return profile.frames[index].time; });
    return *rank;
}

FrameTime tracedFrame(const ResultPtr& trace, const FrameChoice& choice, double targetFps, const Results& results)
{
    const auto& profile = *trace->application;
    FrameTime frame{.description = {.source = trace->frameSource, .targetFps = targetFps},
                    .trace = trace,
                    .remainderName = profile.remainderName()};
    if (const auto& rate = trace->metrics[metric::sourceFps]; rate && trace->frameSource == "camera")
        frame.description.cameraFps = *rate;
    if (profile.frames.empty()) {
        addFrameTotals(frame, trace->metrics[metric::frameTime]);
        return frame;
    }
    const auto indexes = choice.statistic == Statistic::Mean ? framesAmong(profile, choice.group)
                                                             : std::vector{chosenFrame(profile, choice)};
    const auto mean = [&](auto figureOf) {
        double sum = 0;
        for (const auto index : indexes)
            sum += figureOf(profile.frames[index]);
        return sum / static_cast<double>(indexes.size());
    };
    for (const auto index : stagesInOrder(profile)) {
        const auto& [name, kind, path] = profile.stages[index];
        const double time = mean([&](const TracedFrame& one) { return one.stageTimes[index]; });
        const double calls = mean([&](const TracedFrame& one) { return one.stageCalls[index]; });
        if (time == 0 && calls == 0)
            continue;
        StageTime stage{.name = name, .isModel = kind == CallKind::Model, .kind = kind};
        stage.metrics.set(metric::calls, Value::measured(calls));
        stage.metrics.set(metric::time, Value::measured(time));
        stage.metrics.set(metric::callTime, Value::measured(time) / calls);
        if (stage.isModel) {
            stage.result = findResult(std::filesystem::path(path).stem(), results, trace->target);
            setTimeAlone(stage.metrics, stage.result);
        }
        frame.description.stages.push_back({.model = stage.isModel ? name : "", .name = name, .calls = calls});
        frame.stages.push_back(std::move(stage));
    }
    const double time = mean([](const TracedFrame& one) { return one.time; });
    frame.description.fps = 1000 / time;
    frame.heading = describeChoice(profile, choice);
    addFrameTotals(frame, Value::measured(time));
    addFunctions(frame, indexes);
    return frame;
}

FrameTime meanFrame(const ResultPtr& trace)
{
    return tracedFrame(trace, {}, FrameDescription{}.targetFps, {});
}

} // namespace npuscope
