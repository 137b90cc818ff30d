#include "core/analysis/application/what_if.h"

#include "core/analysis/application/functions.h"
#include "core/analysis/application/pacing_thread.h"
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

/// Returns the time that the change adds to the frame.
double changeFunction(FunctionTime& function, const StageChange& change)
{
    const double before = function.metrics[metric::time].orZero();
    const double time = change.milliseconds.value_or(before) / change.every;
    function.metrics.set(metric::time, {time, Origin::Estimated});
    return time - before;
}

/// The index of the part of that name, in any letter case unless another has it exactly.
template <typename Part>
std::optional<std::size_t> findPart(const std::vector<Part>& parts, std::string Part::*member, const std::string& name)
{
    auto found = std::ranges::find(parts, name, member);
    if (found == parts.end())
        found = std::ranges::find(parts, lowered(name), [&](const Part& part) { return lowered(part.*member); });
    return found == parts.end() ? std::nullopt : std::optional<std::size_t>(found - parts.begin());
}

/// What is saved beyond another thread's pace is spent waiting for that thread.
double applyOtherThreadsPace(FrameTime& frame, double oldTime, double time)
{
    const auto call = findPacingCall(*frame.trace->application);
    if (!call || time >= std::min(oldTime, call->timePerFrame))
        return time;
    frame.findings.push_back(
        {finding::otherThreads, Severity::Info, fmt::format("{} on {} is the limit.", call->name, call->thread)});
    return std::min(oldTime, call->timePerFrame);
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
    // A time for the whole remainder outranks changes to the functions in it.
    std::optional<double> wholeRest;
    next.stacks.clear();
    for (const auto& change : changes) {
        const auto function = findPart(next.functions, &FunctionTime::label, change.stage);
        const bool isFunction = function && next.functions[*function].label == change.stage;
        std::string error;
        if (const auto stage = findPart(frame.stages, &StageTime::name, change.stage); stage && !isFunction) {
            error = changeStage(next.stages[*stage], change, results);
        } else if (function && (change.calls || !change.model.empty())) {
            error =
                change.stage + " is a function, whose calls are not counted. Change its time, or how often it runs.";
        } else if (function) {
            rest += changeFunction(next.functions[*function], change);
        } else if (lowered(change.stage) == lowered(frame.remainderName) && change.milliseconds) {
            wholeRest = *change.milliseconds / change.every;
        } else {
            error = fmt::format("The frame has no stage called \"{}\", and no such function outside its stages. Its "
                                "table has their names.",
                                change.stage);
        }
        if (error.empty())
            next.changes.push_back(change);
        else
            next.findings.push_back({finding::whatIfUnknown, Severity::Error, error});
    }
    if (wholeRest)
        next.functions.clear();
    Value time(wholeRest.value_or(rest), Origin::Estimated);
    for (std::size_t index = 0; index < next.stages.size(); ++index) {
        time = time + next.stages[index].metrics[metric::time];
        next.description.stages[index].calls = next.stages[index].metrics[metric::calls].orZero();
        next.description.stages[index].every = 1;
    }
    if (time && frame.trace)
        time = Value(applyOtherThreadsPace(next, frame.wholeTime().orZero(), *time), Origin::Estimated);
    if (time && frame.description.source == "camera")
        time = Value(applyCameraPace(next, frame.wholeTime().orZero(), *time), Origin::Estimated);
    next.description.fps = time.orZero() > 0 ? std::optional(1000 / *time) : std::nullopt;
    addFrameTotals(next, supposed(time));
    for (auto& function : next.functions)
        function.metrics.set(metric::share, function.metrics[metric::time] / time * 100);
    return next;
}

bool hasPart(const FrameTime& frame, const std::string& name)
{
    return name == frame.remainderName || std::ranges::count(frame.stages, name, &StageTime::name) > 0
        || std::ranges::count(frame.functions, name, &FunctionTime::label) > 0;
}

std::vector<StageGain> rankGains(const FrameTime& frame)
{
    std::vector<StageGain> gains;
    const auto add = [&](const std::string& name, const Value& time) {
        if (time.orZero() <= 0)
            return;
        const auto without = supposeFrame(frame, {{.stage = name, .milliseconds = 0}}, {});
        const bool isAllCode = name == frame.remainderName && !frame.functions.empty();
        auto& metrics =
            gains.emplace_back(StageGain{.name = name, .label = isAllCode ? "All Python code together" : name}).metrics;
        metrics.set(metric::time, time);
        metrics.set(metric::gain, supposed(frame.wholeTime() - without.metrics[metric::frameTime]));
        metrics.set(metric::fps, without.metrics[metric::fps]);
    };
    for (const auto& stage : frame.stages)
        add(stage.name, stage.metrics[metric::time]);
    for (const auto& function : heavyFunctions(frame))
        add(function.label, function.metrics[metric::time]);
    add(frame.remainderName, frame.metrics[metric::unattributedTime]);
    // Under a camera's cap many gains are equal, and then the longer stage comes first.
    std::ranges::stable_sort(gains, std::greater(), [](const StageGain& gain) {
        return std::pair(std::round(1e6 * gain.metrics[metric::gain].orZero()), gain.metrics[metric::time].orZero());
    });
    return gains;
}

} // namespace npuscope
