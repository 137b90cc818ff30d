#include "core/analysis/compare/comparison.h"

#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/compare/comparison_warnings.h"
#include "core/analysis/compare/kinship.h"
#include "core/analysis/compare/quick_frames.h"
#include "core/analysis/compare/trace_warnings.h"
#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace npuscope {
namespace {

std::vector<MetricChange> mainMetricChanges(const Metrics& before, const Metrics& after)
{
    std::vector<MetricChange> changes;
    for (const auto name :
         {metric::wallTimeMean, metric::wallTimeP50,  metric::wallTimeP95,    metric::predictedWallTime,
          metric::npuTime,      metric::hostOverhead, metric::npuTotalCycles, metric::totalCycles,
          metric::macCount,     metric::npuBusyShare, metric::macUtilization, metric::ddrBytes,
          metric::loadTime,     metric::modelSize,    metric::arenaSize,      metric::frameTime,
          metric::frameTimeP95, metric::fps,          metric::modelTime,      metric::endToEndLatency}) {
        if (before[name] && after[name])
            changes.push_back({name, after.find(name)->unit, {before[name], after[name]}});
    }
    return changes;
}

ProcessTimes processTimesOf(const Result& result, bool withPace)
{
    return {result.latency.processMedians, result.metrics[metric::wallTimeMin].orZero(),
            withPace ? result.latency.pace : std::nullopt};
}

TraceTimes traceTimesOf(const Result& result)
{
    return {result.stretches, result.application ? quickFrameTime(*result.application) : std::nullopt};
}

void addTraceChanges(Comparison& comparison)
{
    const auto& baseline = comparison.baseline;
    const auto& candidate = comparison.candidate;
    comparison.time.interval = traceInterval(traceTimesOf(*baseline), traceTimesOf(*candidate));
    std::vector<std::string> warnings;
    if (comparison.isOfFrames()) {
        const auto before = meanFrame(baseline);
        const auto after = meanFrame(candidate);
        comparison.stages = matchStages(before, after);
        comparison.functions = matchFunctions(before, after);
        warnings = traceWarnings(before, after);
    } else if (baseline->pipeline && candidate->pipeline) {
        comparison.stages = matchElements(*baseline->pipeline, *candidate->pipeline);
        warnings = pipelineWarnings(*baseline, *candidate);
    }
    if (auto warning = unsteadinessWarning(baseline->stretches, candidate->stretches); !warning.empty())
        warnings.push_back(std::move(warning));
    comparison.warnings.insert(comparison.warnings.begin(), warnings.begin(), warnings.end());
}

Change cycleChange(const Result& baseline, const Result& candidate)
{
    const auto& before = baseline.metrics;
    const auto& after = candidate.metrics;
    Change change{before[metric::npuTotalCycles], after[metric::npuTotalCycles]};
    if (change.delta() && baseline.npu.id == candidate.npu.id && before[metric::npuCyclesStddev]
        && after[metric::npuCyclesStddev])
        change.interval = cycleInterval({*change.before, *before[metric::npuCyclesStddev]},
                                        {*change.after, *after[metric::npuCyclesStddev]});
    return change;
}

Comparison compareRuns(const ResultPtr& baseline, const ResultPtr& candidate, bool areOfOneModel)
{
    Change time{comparedTime(*baseline), comparedTime(*candidate)};
    if (time.delta())
        time.interval = modelTimeInterval(*baseline, *candidate);
    Comparison comparison{.baseline = baseline,
                          .candidate = candidate,
                          .time = std::move(time),
                          .headline = {shownTime(*baseline), shownTime(*candidate)},
                          .cycles = cycleChange(*baseline, *candidate),
                          .isOfOtherModel = !areOfOneModel,
                          .metrics = mainMetricChanges(baseline->metrics, candidate->metrics),
                          .layers = matchLayers(baseline->layers, candidate->layers),
                          .warnings = comparisonWarnings(*baseline, *candidate),
                          .agreement = agreementOf(baseline->recordedOutputs, candidate->recordedOutputs)};
    if (comparison.time.delta() && !baseline->isOfModel() && !candidate->isOfModel())
        addTraceChanges(comparison);
    // No change can save more than all of the time.
    if (auto& interval = comparison.time.interval)
        interval->low = std::max(interval->low, -comparison.time.before.orZero());
    comparison.isWithinNoise = comparison.time.verdict() == Verdict::NoClearChange;
    if (comparison.isOfOtherModel) {
        comparison.time.interval.reset();
        comparison.cycles.interval.reset();
    }
    return comparison;
}

} // namespace

const Layer& Comparison::layerOf(const LayerChange& change) const
{
    return change.after ? candidate->layers[*change.after] : baseline->layers[change.before.value()];
}

Value shownTime(const Result& result)
{
    return result.isOfModel() ? result.headlineTime() : result.metrics[metric::frameTime];
}

std::string_view shownTimeName(const Result& result)
{
    if (result.isPredicted())
        return "predicted time";
    return result.latency.processMedians.empty() ? comparedTimeName(result) : "mean wall time";
}

Value comparedTime(const Result& result)
{
    if (result.isPredicted())
        return result.metrics[metric::npuTime];
    const auto& medians = result.latency.processMedians;
    auto shown = shownTime(result);
    if (!result.isOfModel() || medians.empty() || !shown)
        return shown;
    return {mean(medians), shown.origin()};
}

std::string_view comparedTimeName(const Result& result)
{
    if (!result.isOfModel())
        return "frame time";
    if (!result.metrics[metric::wallTimeMean] && result.metrics[metric::npuTime])
        return "NPU time";
    return result.latency.processMedians.empty() ? "mean wall time" : "median wall time";
}

std::optional<ConfidenceInterval> modelTimeInterval(const Result& baseline, const Result& candidate)
{
    const bool withPace = followOnePace(baseline, candidate);
    return differenceInterval(processTimesOf(baseline, withPace), processTimesOf(candidate, withPace));
}

bool Comparison::isOfPredictions() const
{
    return !isOfOtherModel && baseline->isPredicted() && candidate->isPredicted()
        && baseline->estimator == candidate->estimator;
}

Verdict Comparison::shownVerdict() const
{
    constexpr double leastPercent = 0.05;
    if (!isOfPredictions() || !headline.percent())
        return time.verdict();
    if (std::abs(*headline.percent()) < leastPercent)
        return Verdict::NoClearChange;
    return *headline.percent() < 0 ? Verdict::Faster : Verdict::Slower;
}

Comparison compare(const ResultPtr& baseline, const ResultPtr& candidate)
{
    return compareRuns(baseline, candidate, areVariants(*baseline, *candidate));
}

Comparison compareNamedPair(const ResultPtr& baseline, const ResultPtr& candidate)
{
    return compareRuns(baseline, candidate, mayBeVariants(*baseline, *candidate));
}

std::vector<Comparison> comparisonsWith(const ResultPtr& baseline, const Results& all)
{
    constexpr std::size_t mostCandidates = 12;
    if (!baseline)
        return {};
    Results candidates(all.rbegin(), all.rend());
    std::erase_if(candidates, [&](const ResultPtr& result) {
        return result->id == baseline->id || result->status == RunStatus::Running || result->isReplay
            || result->isOfModel() != baseline->isOfModel() || !comparedTime(*result);
    });
    const auto isVariant = [&](const ResultPtr& result) { return areVariants(*baseline, *result); };
    if (std::ranges::any_of(candidates, isVariant))
        std::erase_if(candidates, std::not_fn(isVariant));
    std::ranges::stable_sort(candidates, std::greater(), [&](const ResultPtr& result) {
        const bool isOfNamesake = !result->isOfModel() && result->name == baseline->name;
        return std::pair(isOfNamesake, result->started);
    });
    const auto leftOut = candidates.size() - std::min(candidates.size(), mostCandidates);
    candidates.resize(candidates.size() - leftOut);

    std::vector<Comparison> comparisons;
    comparisons.reserve(candidates.size());
    for (const auto& candidate : candidates)
        comparisons.emplace_back(compare(baseline, candidate)).runsLeftOut = leftOut;
    return comparisons;
}

} // namespace npuscope
