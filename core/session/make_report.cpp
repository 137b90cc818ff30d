#include "core/session/make_report.h"

#include "core/analysis/advice/advice_scope.h"
#include "core/analysis/application/what_if.h"
#include "core/analysis/compare/trace_pairs.h"
#include "core/session/sample_scope.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace npuscope {
namespace {

ResultPtr resultWithId(const Results& results, const std::string& id)
{
    const auto found = std::ranges::find(results, id, &Result::id);
    return id.empty() || found == results.end() ? nullptr : *found;
}

/// One that failed counts only where all did.
ResultPtr latestTraceAmong(const Results& results)
{
    const auto rank = [](const Result& trace) { return std::pair(!isFailedTrace(trace), trace.started); };
    ResultPtr latest;
    for (const auto& result : results) {
        if (result->application && (!latest || rank(*result) >= rank(*latest)))
            latest = result;
    }
    return latest;
}

/// Drops the other runs of each model that has a preferred run with a time.
template <typename Predicate>
void keepPreferredRuns(Results& results, Predicate isPreferred)
{
    std::set<std::string> models;
    for (const auto& result : results) {
        if (isPreferred(*result) && result->headlineTime())
            models.insert(result->name);
    }
    std::erase_if(results,
                  [&](const ResultPtr& result) { return models.contains(result->name) && !isPreferred(*result); });
}

Results candidatesOnAnyTarget(const ReportRequest& request)
{
    auto results = withoutModels(request.results, samplesSetAside(request));
    if (request.ordersByStart)
        std::ranges::stable_sort(results, {}, &Result::started);
    if (!request.pickedRun.empty())
        keepPreferredRuns(results, [&](const Result& result) { return result.id == request.pickedRun; });
    return results;
}

std::optional<FrameDescription> ownDescription(const ReportRequest& request)
{
    return withoutStagesOf(request.description, samplesSetAside(request));
}

std::vector<StageChange> savedChangesTo(const FrameTime& frame, const ReportRequest& request)
{
    auto changes = savedChangesOf(request, frame.trace);
    std::erase_if(changes, [&](const StageChange& change) { return !hasPart(frame, change.stage); });
    return changes;
}

/// Saved changes that leave the frame as long as it was are not worth reporting.
std::optional<FrameTime> reportedWhatIf(const ReportRequest& request, const FrameTime& frame)
{
    constexpr double negligibleMilliseconds = 1e-6;
    if (!request.changes.empty())
        return whatIfOf(request, frame);
    if (savedChangesTo(frame, request).empty())
        return std::nullopt;
    auto changed = whatIfOf(request, frame);
    if (std::abs((changed.wholeTime() - frame.wholeTime()).orZero()) < negligibleMilliseconds)
        return std::nullopt;
    return changed;
}

} // namespace

ReportRequest requestFor(const Workspace& workspace)
{
    std::set<std::string> unticked;
    for (const auto& model : workspace.models) {
        if (!model.ticked)
            unticked.insert(model.name);
    }
    return {.ordersByStart = true,
            .baselineRun = workspace.baselineRun,
            .tracedRun = workspace.tracedRun,
            .description = workspace.frame,
            .prefersDescription = workspace.prefersDescribedFrame,
            .target = workspace.currentBoard,
            .savedChanges = workspace.whatIf,
            .savedChangesByTrace = workspace.whatIfByTrace,
            .deck = workspace.deck,
            .untickedModels = std::move(unticked),
            .samples = sampleCandidates(workspace)};
}

ResultPtr traceOf(const ReportRequest& request)
{
    if (request.prefersDescription)
        return nullptr;
    auto chosen = resultWithId(request.results, request.tracedRun);
    if (chosen && chosen->application && !isFailedTrace(*chosen))
        return chosen;
    if (auto earlier = chosen ? earlierTrace(*chosen, request.results) : nullptr)
        return earlier;
    const auto latest = latestTraceAmong(request.results);
    return latest && isFailedTrace(*latest) && request.description ? nullptr : latest;
}

std::vector<StageChange> savedChangesOf(const ReportRequest& request, const ResultPtr& trace)
{
    if (!trace)
        return request.savedChanges;
    const auto& saved = request.savedChangesByTrace;
    auto found = saved.find(trace->id);
    if (found == saved.end() && trace == latestTraceAmong(request.results))
        found = saved.find(latestTraceKey);
    return found == saved.end() ? std::vector<StageChange>{} : found->second;
}

Results frameCandidates(const ReportRequest& request)
{
    auto results = candidatesOnAnyTarget(request);
    if (!request.target.empty())
        keepPreferredRuns(results, [&](const Result& result) { return result.target == request.target; });
    return results;
}

FrameDescription descriptionOf(const ReportRequest& request)
{
    const auto own = ownDescription(request);
    auto description = own ? *own : defaultFrame(frameCandidates(request));
    description.targetFps = request.targetFps.value_or(description.targetFps);
    return description;
}

FrameTime frameOf(const ReportRequest& request)
{
    const auto trace = traceOf(request);
    if (!trace)
        return analyseFrame(descriptionOf(request), frameCandidates(request));
    const double targetFps = request.targetFps.value_or(request.description.value_or(FrameDescription{}).targetFps);
    // A traced frame looks for its models on the target that it was traced on.
    return tracedFrame(trace, request.frameChoice, targetFps, candidatesOnAnyTarget(request));
}

FrameTime whatIfOf(const ReportRequest& request, const FrameTime& frame)
{
    const auto changes = request.changes.empty() ? savedChangesTo(frame, request) : request.changes;
    return supposeFrame(frame, changes, frameCandidates(request));
}

Report makeReport(const ReportRequest& request)
{
    Report report{.results = request.listed.value_or(request.results),
                  .baseline = request.baseline ? request.baseline : resultWithId(request.results, request.baselineRun),
                  .compared = request.compared,
                  .deck = request.deck,
                  .untickedModels = request.untickedModels,
                  .samples = confirmedSamples(request.samples, request.results),
                  .samplesSetAside = samplesSetAside(request)};
    if (traceOf(request) || ownDescription(request) || request.targetFps || !request.changes.empty()) {
        report.frame = frameOf(request);
        report.whatIf = reportedWhatIf(request, *report.frame);
    }
    report.advice = advise(withoutModels(report.results, report.samplesSetAside), report.frame);
    report.adviceOnSelection = adviseOnSelection(request.selection, report.results, report.frame, report.advice);
    report.predictionChecks = checkPredictions(withoutModels(request.results, report.samplesSetAside));
    return report;
}

} // namespace npuscope
