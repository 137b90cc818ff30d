#include "core/analysis/compare/trace_warnings.h"

#include "core/analysis/application/application.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

bool keepsUpWithCamera(const Result& trace)
{
    const auto& nominal = trace.metrics[metric::sourceFps];
    return trace.frameSource == "camera" && nominal && trace.metrics[metric::fps].orZero() > 0.95 * *nominal;
}

double captureWaitOf(const FrameTime& frame)
{
    const auto capture = std::ranges::find(frame.stages, CallKind::Capture, &StageTime::kind);
    return capture == frame.stages.end() ? 0 : capture->metrics[metric::time].orZero();
}

/// A camera may state no rate, or fall short of it in dim light. A long wait for it tells as much.
bool isPacedByCamera(const FrameTime& frame)
{
    return keepsUpWithCamera(*frame.trace)
        || (frame.trace->frameSource == "camera" && 3 * captureWaitOf(frame) > frame.wholeTime().orZero());
}

std::string pacingWarning(bool pacesBaseline, bool pacesCandidate)
{
    if (pacesBaseline && pacesCandidate)
        return "A camera paces both traces, so the frame time cannot show a change in the work.";
    if (!pacesBaseline && !pacesCandidate)
        return {};
    return fmt::format("A camera paces the {}, so the work changed by more than the frame time shows.",
                       pacesBaseline ? "baseline" : "candidate");
}

std::string cameraWarning(const FrameTime& before, const FrameTime& after)
{
    auto warning = pacingWarning(isPacedByCamera(before), isPacedByCamera(after));
    if (warning.empty() || captureWaitOf(before) == 0 || captureWaitOf(after) == 0)
        return warning;
    const auto workOf = [](const FrameTime& frame) { return frame.wholeTime().orZero() - captureWaitOf(frame); };
    return fmt::format("{} Without the wait for it, a frame went from {} to {} ms.", warning,
                       formatBrief(workOf(before)), formatBrief(workOf(after)));
}

std::string modelsOf(const FrameTime& frame)
{
    std::vector<std::string> names;
    for (const auto& stage : frame.stages) {
        if (stage.isModel)
            names.push_back(stage.name);
    }
    std::ranges::sort(names);
    return names.empty() ? "none" : joined(names, " + ");
}

/// A face that is in view for longer makes the frames slower, with no change to the code.
std::string callsWarning(const FrameTime& before, const FrameTime& after)
{
    constexpr double notableShare = 0.1;
    std::vector<std::string> changes;
    for (const auto& stage : before.stages) {
        const auto other = std::ranges::find(after.stages, stage.name, &StageTime::name);
        if (!stage.isModel || other == after.stages.end())
            continue;
        const double earlier = stage.metrics[metric::calls].orZero();
        const double later = other->metrics[metric::calls].orZero();
        if (std::abs(later - earlier) > notableShare * std::max(earlier, later))
            changes.push_back(fmt::format("{} {:.2f} → {:.2f}", stage.name, earlier, later));
    }
    if (changes.empty())
        return {};
    return "The models' calls a frame differ, as they would in another scene: " + joined(changes, ", ") + ".";
}

} // namespace

std::vector<std::string> traceWarnings(const FrameTime& before, const FrameTime& after)
{
    std::vector<std::string> warnings{cameraWarning(before, after)};
    if (modelsOf(before) != modelsOf(after))
        warnings.push_back(fmt::format("The frames ran other models: {} → {}.", modelsOf(before), modelsOf(after)));
    warnings.push_back(callsWarning(before, after));
    const auto& earlierStart = before.trace->application->frameStart;
    if (const auto& start = after.trace->application->frameStart; start != earlierStart)
        warnings.push_back(fmt::format("The start of a frame differs: {} → {}.", earlierStart, start));
    if (before.stacks.empty() != after.stacks.empty())
        warnings.push_back(fmt::format("The {} has no samples, so functions are not compared.",
                                       before.stacks.empty() ? "baseline" : "candidate"));
    std::erase(warnings, "");
    return warnings;
}

std::vector<std::string> pipelineWarnings(const Result& before, const Result& after)
{
    std::vector<std::string> warnings{pacingWarning(keepsUpWithCamera(before), keepsUpWithCamera(after))};
    std::erase(warnings, "");
    return warnings;
}

std::string unsteadinessWarning(const FrameStretches& before, const FrameStretches& after)
{
    constexpr double notableUnsteadiness = 0.04;
    constexpr double changeBeyondDoubt = 0.5;
    const double unsteadiness = std::max(before.unsteadiness, after.unsteadiness);
    if (unsteadiness < notableUnsteadiness
        || std::abs(after.mean - before.mean) > changeBeyondDoubt * std::max(before.mean, after.mean))
        return {};
    return fmt::format("The frame time wanders by {:.0f} % within the {}, which can hide a change or pass for one. "
                       "Trace a steady scene on an idle board.",
                       100 * unsteadiness, unsteadiness == before.unsteadiness ? "baseline" : "candidate");
}

} // namespace npuscope
