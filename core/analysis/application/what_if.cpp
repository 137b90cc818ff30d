#include "core/analysis/application/what_if.h"

#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// A traced frame's parts stay measured only as long as nothing in it changes.
Value supposed(const Value& value)
{
    return value ? Value(*value, Origin::Estimated) : value;
}

/// Empty when the change could be made.
std::string changeStage(StageTime& stage, const StageChange& change, const Results& results)
{
    auto& metrics = stage.metrics;
    const auto calls = metrics[metric::calls];
    auto perCall = change.milliseconds ? Value(*change.milliseconds, Origin::Estimated) : metrics[metric::time];
    if (calls.orZero() > 0)
        perCall = perCall / calls;
    if (!change.model.empty()) {
        stage.result = findResult(change.model, results);
        if (!stage.result)
            return fmt::format("\"{}\" has no result to put in the place of {}. Measure it first.", change.model,
                               stage.name);
        stage.name = stage.result->name;
        perCall = stage.result->headlineTime();
    }
    const auto newCalls = supposed(change.calls ? Value::measured(*change.calls) : calls) / change.every;
    metrics = {};
    metrics.set(metric::calls, newCalls);
    metrics.set(metric::time, supposed(perCall * newCalls));
    metrics.set(metric::callTime, supposed(perCall));
    return {};
}

/// Waiting for a camera is slack: it shrinks when the work grows, and grows when the work shrinks.
double applyCameraPace(FrameTime& frame, double oldTime, double time)
{
    const double period = 1000 / frame.description.cameraFps.value_or(frame.description.targetFps);
    auto capture = std::ranges::find(frame.stages, CallKind::Capture, &StageTime::kind);
    const bool wasPaced = oldTime < 1.05 * period && capture != frame.stages.end();
    const double paced =
        std::max(std::min(period, oldTime), time - (wasPaced ? capture->metrics[metric::time].orZero() : 0));
    const double result =
        wasPaced && time > oldTime ? std::max(oldTime, paced) : std::max(time, std::min(period, oldTime));
    if (result == time)
        return time;
    if (capture == frame.stages.end()) {
        capture = frame.stages.insert(capture, {.name = "Waiting for the camera", .kind = CallKind::Capture});
        frame.description.stages.push_back({.name = capture->name});
    }
    capture->metrics.set(metric::time, {capture->metrics[metric::time].orZero() + result - time, Origin::Estimated});
    if (result > time)
        frame.findings.push_back({finding::cameraCap, Severity::Info,
                                  fmt::format("The camera's {:.4g} FPS{} is the limit.", 1000 / period,
                                              frame.description.cameraFps ? "" : ", taken from the target,")});
    return result;
}

} // namespace

FrameTime supposeFrame(const FrameTime& frame, const std::vector<StageChange>& changes, const Results& results)
{
    auto next = frame;
    next.findings.clear();
    auto rest = frame.metrics[metric::unattributedTime].orZero();
    for (const auto& change : changes) {
        auto stage = std::ranges::find(frame.stages, change.stage, &StageTime::name);
        if (stage == frame.stages.end())
            stage = std::ranges::find(frame.stages, lowered(change.stage),
                                      [](const StageTime& one) { return lowered(one.name); });
        std::string error;
        if (stage != frame.stages.end())
            error = changeStage(next.stages[stage - frame.stages.begin()], change, results);
        else if (lowered(change.stage) == lowered(frame.remainderName) && change.milliseconds)
            rest = *change.milliseconds / change.every;
        else
            error =
                fmt::format("The frame has no stage called \"{}\". The table of stages has their names.", change.stage);
        if (!error.empty())
            next.findings.push_back({finding::whatIfUnknown, Severity::Error, error});
    }
    Value time(rest, Origin::Estimated);
    for (std::size_t index = 0; index < next.stages.size(); ++index) {
        time = time + next.stages[index].metrics[metric::time];
        next.description.stages[index].calls = next.stages[index].metrics[metric::calls].orZero();
        next.description.stages[index].every = 1;
    }
    if (time && frame.description.source == "camera")
        time = Value(applyCameraPace(next, frame.wholeTime().orZero(), *time), Origin::Estimated);
    next.description.fps = time.orZero() > 0 ? std::optional(1000 / *time) : std::nullopt;
    addFrameTotals(next, supposed(time));
    return next;
}

std::vector<StageGain> rankGains(const FrameTime& frame)
{
    std::vector<StageGain> gains;
    const auto add = [&](const std::string& name, const Value& time) {
        if (time.orZero() <= 0)
            return;
        const auto without = supposeFrame(frame, {{.stage = name, .milliseconds = 0}}, {});
        auto& metrics = gains.emplace_back(StageGain{name}).metrics;
        metrics.set(metric::time, time);
        metrics.set(metric::gain, supposed(frame.wholeTime() - without.metrics[metric::frameTime]));
        metrics.set(metric::fps, without.metrics[metric::fps]);
    };
    for (const auto& stage : frame.stages)
        add(stage.name, stage.metrics[metric::time]);
    add(frame.remainderName, frame.metrics[metric::unattributedTime]);
    // Under a camera's cap many gains are equal, and then the longer stage comes first.
    std::ranges::stable_sort(gains, std::greater(), [](const StageGain& gain) {
        return std::pair(std::round(1e6 * gain.metrics[metric::gain].orZero()), gain.metrics[metric::time].orZero());
    });
    return gains;
}

} // namespace npuscope
