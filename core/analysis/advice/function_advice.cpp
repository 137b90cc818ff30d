#include "core/analysis/advice/advice.h"
#include "core/analysis/application/functions.h"
#include "core/analysis/application/pacing_thread.h"
#include "core/analysis/application/what_if.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

/// Of the frame, in per cent.
constexpr double leastSlowShare = 5;

std::string describeLine(const FunctionTime& function, const LineTime& line)
{
    const auto text = trimmed(line.text);
    return fmt::format("{} takes {}{}{}", describePlace(function.file, line.line),
                       briefTime(line.metrics[metric::time]), text.empty() ? "." : ": ", text);
}

std::string stepForLines(const FunctionTime& function)
{
    const auto& line = function.lines.front();
    const auto place = describePlace(function.file, line.line);
    if (contains(line.text, "sleep("))
        return "Remove or shorten the sleep at " + place + ".";
    const double lineShare = (line.metrics[metric::time] / function.metrics[metric::time]).orZero();
    if (lineShare >= 0.5)
        return "Rewrite " + place + ", or run it on less data or on fewer frames; then trace again.";
    return fmt::format("Its time is spread over {}, so do less in the whole of it, starting at {}; then trace again.",
                       formatCounted(function.lines.size(), "line"), place);
}

Advice slowPart(const FrameTime& frame, const std::string& label, const std::string& title, const Value& time)
{
    const auto without = supposeFrame(frame, {{.stage = label, .milliseconds = 0}}, {});
    return {.id = finding::slowFunction,
            .title = fmt::format("{} takes {} of {} frame", title, briefTime(time),
                                 withArticle(briefTime(frame.wholeTime()))),
            .gain = frame.wholeTime() - without.metrics[metric::frameTime],
            .view = ViewKind::Frame,
            .runId = frame.trace->id,
            .part = label};
}

Advice adviseOnFunction(const FrameTime& frame, const FunctionTime& function)
{
    const auto& line = function.lines.front();
    const auto title = function.label == function.name
        ? fmt::format("{}, {},", function.name, describePlace(function.file, line.line))
        : fmt::format("{}, line {},", function.label, line.line);
    auto advice = slowPart(frame, function.label, title, function.metrics[metric::time]);
    advice.evidence = describeLine(function, line);
    advice.nextStep = stepForLines(function);
    return advice;
}

Advice adviseOnMarkedStage(const FrameTime& frame, const StageTime& stage)
{
    auto advice = slowPart(frame, stage.name, "The stage " + stage.name, stage.metrics[metric::time]);
    if (stage.callers.empty()) {
        advice.evidence = fmt::format("That is {} of the frame, without the stages inside it.",
                                      briefShare(stage.metrics[metric::share]));
        advice.nextStep = "Put marks around the parts of " + stage.name + " to find the slow one.";
        return advice;
    }
    const auto& function = stage.callers.front();
    advice.evidence = "In " + function.name + ", " + describeLine(function, function.lines.front());
    advice.nextStep = stepForLines(function);
    return advice;
}

bool looksLikeWaiting(const FunctionTime& function)
{
    constexpr std::array calls{".get(", ".wait(", ".acquire(", ".join(", ".recv(", ".result(", "sleep("};
    return std::ranges::any_of(calls, [&](const char* call) { return contains(function.lines.front().text, call); });
}

Advice adviseOnPacingCall(const FrameTime& frame, const PacingCall& call, const FunctionTime& waiter)
{
    return {.id = finding::otherThreads,
            .title = fmt::format("{} on {} sets the frame rate", call.name, call.thread),
            .evidence = fmt::format(
                "It takes {} of {} frame, and {} waits for it: {}", briefTime(Value::measured(call.timePerFrame)),
                withArticle(briefTime(frame.wholeTime())), waiter.name, describeLine(waiter, waiter.lines.front())),
            .nextStep = "Make that call faster, for instance with a smaller picture or a faster camera mode.",
            .gain = waiter.metrics[metric::time],
            .view = ViewKind::Frame,
            .runId = frame.trace->id,
            .part = waiter.label};
}

} // namespace

std::vector<Advice> adviseOnFunctions(const FrameTime& frame)
{
    std::vector<Advice> list;
    auto pacing = frame.trace ? findPacingCall(*frame.trace->application) : std::nullopt;
    for (const auto& function : heavyFunctions(frame)) {
        if (function.metrics[metric::share].orZero() < leastSlowShare)
            continue;
        if (pacing && looksLikeWaiting(function))
            list.push_back(adviseOnPacingCall(frame, *std::exchange(pacing, std::nullopt), function));
        else
            list.push_back(adviseOnFunction(frame, function));
    }
    for (const auto& stage : frame.stages) {
        if (stage.kind == CallKind::Stage && stage.metrics[metric::share].orZero() >= leastSlowShare)
            list.push_back(adviseOnMarkedStage(frame, stage));
    }
    return list;
}

} // namespace npuscope
