#include "core/analysis/compare/comparison.h"

#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/compare/comparison_warnings.h"
#include "core/analysis/compare/quick_frames.h"
#include "core/analysis/compare/trace_warnings.h"
#include "core/analysis/statistics.h"

#include <algorithm>
#include <tuple>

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

} // namespace

const Layer& Comparison::layerOf(const LayerChange& change) const
{
    return change.after ? candidate->layers[*change.after] : baseline->layers[change.before.value()];
}

Value comparedTime(const Result& result)
{
    if (!result.isOfModel())
        return result.metrics[metric::frameTime];
    const auto& medians = result.latency.processMedians;
    const auto& headline = result.headlineTime();
    return medians.empty() || !headline ? headline : Value(mean(medians), headline.origin());
}

std::string_view comparedTimeName(const Result& result)
{
    if (!result.isOfModel())
        return "frame time";
    if (result.isPredicted())
        return "predicted wall time";
    if (!result.metrics[metric::wallTimeMean] && result.metrics[metric::npuTime])
        return "NPU time";
    return result.latency.processMedians.empty() ? "mean wall time" : "median wall time";
}

Comparison compare(const ResultPtr& baseline, const ResultPtr& candidate)
{
    Change time{comparedTime(*baseline), comparedTime(*candidate)};
    const bool withPace = followOnePace(*baseline, *candidate);
    if (time.delta())
        time.interval = differenceInterval(processTimesOf(*baseline, withPace), processTimesOf(*candidate, withPace));
    Comparison comparison{.baseline = baseline,
                          .candidate = candidate,
                          .time = std::move(time),
                          .metrics = mainMetricChanges(baseline->metrics, candidate->metrics),
                          .layers = matchLayers(baseline->layers, candidate->layers),
                          .warnings = comparisonWarnings(*baseline, *candidate),
                          .agreement = agreementOf(baseline->recordedOutputs, candidate->recordedOutputs)};
    if (comparison.time.delta() && !baseline->isOfModel() && !candidate->isOfModel())
        addTraceChanges(comparison);
    return comparison;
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
    std::ranges::stable_sort(candidates, std::greater(), [&](const ResultPtr& result) {
        return std::tuple(result->name == baseline->name || !result->experiment.whatChanged.empty(), result->started);
    });
    candidates.resize(std::min(candidates.size(), mostCandidates));

    std::vector<Comparison> comparisons;
    comparisons.reserve(candidates.size());
    for (const auto& candidate : candidates)
        comparisons.push_back(compare(baseline, candidate));
    return comparisons;
}

} // namespace npuscope
