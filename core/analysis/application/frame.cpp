#include "core/analysis/application/frame.h"

#include "core/analysis/model/headline.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace npuscope {
namespace {

StageTime timeStage(const FrameStage& stage, const Results& results)
{
    StageTime timed{.name = stage.name.empty() ? stage.model : stage.name, .isModel = !stage.model.empty()};
    const double calls = stage.calls / stage.every;
    timed.metrics.set(metric::calls, {calls, Origin::Entered});
    if (!timed.isModel) {
        timed.metrics.set(metric::time, {stage.milliseconds * calls, Origin::Entered});
        return timed;
    }
    timed.result = findResult(stage.model, results);
    if (!timed.result) {
        timed.metrics.set(metric::time, Value::unavailable("there is no result for " + stage.model));
        return timed;
    }
    timed.metrics.set(metric::time, timed.result->headlineTime() * calls);
    for (const auto name : {metric::npuTotalCycles, metric::npuTime, metric::hostOverhead})
        timed.metrics.set(name, timed.result->metrics[name] * calls);
    if (timed.result->isPredicted()) {
        for (const auto name : {metric::predictedNpuTime, metric::predictedHostTime})
            timed.metrics.set(name, timed.result->metrics[name] * calls);
    }
    return timed;
}

template <typename Filter>
Value sumOver(const std::vector<StageTime>& stages, MetricName metric, Filter includes)
{
    Value sum = Value::zero();
    for (const auto& stage : stages) {
        if (includes(stage))
            sum = sum + stage.metrics[metric];
    }
    return sum;
}

/// An import names its kind of file as its target, which says nothing of the machine.
void checkTargets(FrameTime& frame)
{
    std::map<std::string, std::vector<std::string>> modelsByTarget;
    for (const auto& stage : frame.stages) {
        if (stage.result && (stage.result->source == RunSource::Board || stage.result->source == RunSource::Estimate))
            modelsByTarget[stage.result->target].push_back(stage.name);
    }
    if (modelsByTarget.size() < 2)
        return;
    std::vector<std::string> parts;
    parts.reserve(modelsByTarget.size());
    for (const auto& [target, models] : modelsByTarget)
        parts.push_back(
            fmt::format("{} on {}", models.size() == 1 ? models[0] : formatCounted(models.size(), "model"), target));
    frame.findings.push_back(
        {finding::frameMixesTargets, Severity::Warning,
         fmt::format("This frame adds up times from different targets: {}.", joined(parts, ", "))});
}

void addFindings(FrameTime& frame, const Results& results)
{
    checkTargets(frame);
    std::vector<std::string> known;
    for (const auto& result : results) {
        if (result->headlineTime() && std::ranges::count(known, result->name) == 0)
            known.push_back(result->name);
    }
    bool lacksHostTime = false;
    for (std::size_t i = 0; i < frame.stages.size(); ++i) {
        const auto& stage = frame.stages[i];
        lacksHostTime |= stage.result && stage.result->headlineMetric() == std::string_view(metric::npuTime);
        if (stage.result && isHeadlineFloor(*stage.result))
            frame.findings.push_back(
                {finding::predictionIsFloor, Severity::Info,
                 fmt::format("The time predicted for {} is a floor, so the frame may take longer.", stage.name)});
        if (stage.isModel && !stage.result) {
            frame.findings.push_back({finding::frameModelMissing, Severity::Error,
                                      fmt::format("The frame calls \"{}\", which has no result. Measure it{}.",
                                                  frame.description.stages[i].model,
                                                  known.empty() ? "" : ", or name one of: " + joined(known, ", "))});
        }
    }
    if (lacksHostTime)
        frame.findings.push_back(
            {finding::frameNpuOnly, Severity::Info,
             "Some models have only an NPU time here. Their CPU nodes and driver time are not included."});
    const auto& rest = frame.metrics[metric::unattributedTime];
    if (rest && *rest < 0) {
        frame.findings.push_back({finding::frameOverfull, Severity::Warning,
                                  fmt::format("The stages take {} ms longer than the observed frame. Some of them must "
                                              "overlap or run less often, or the frame rate is wrong.",
                                              formatBrief(-*rest))});
    } else if (rest && frame.description.source == "camera") {
        frame.findings.push_back(
            {finding::frameCameraWait, Severity::Info,
             "The source is a camera, so the time not attributed may be waiting for the next frame."});
    }
}

} // namespace

std::string FrameTime::describeRate() const
{
    if (!description.fps)
        return {};
    return fmt::format("{:.4g} FPS{}", *description.fps,
                       description.source.empty() ? ", source unknown" : " from a " + description.source);
}

FrameTime analyseFrame(const FrameDescription& description, const Results& results)
{
    FrameTime frame{.description = description};
    for (const auto& stage : description.stages)
        frame.stages.push_back(timeStage(stage, results));
    addFrameTotals(frame,
                   description.fps ? Value(1000 / *description.fps, Origin::Entered)
                                   : Value::unavailable("no observed frame rate was given"));
    addFindings(frame, results);
    return frame;
}

FrameDescription defaultFrame(const Results& results)
{
    FrameDescription frame;
    for (const auto& result : withoutVariants(results)) {
        if (result->frame)
            return *result->frame;
        if (result->headlineTime() && std::ranges::count(frame.stages, result->name, &FrameStage::model) == 0)
            frame.stages.push_back({.model = result->name});
    }
    return frame;
}

ResultPtr findResult(const std::string& model, const Results& results, const std::string& target)
{
    ResultPtr best;
    int bestRank = 0;
    for (const auto& result : results) {
        // A variant takes its original's place only by its own name.
        const auto file = result->model && !result->variant ? result->model->fileName : "";
        const bool isNamed = result->name == model;
        if (!result->headlineTime() || (!isNamed && file != model && file != model + ".tflite"))
            continue;
        const int rank = 1 + (isNamed ? 2 : 0) + (result->metrics[metric::wallTimeMean] ? 1 : 0)
            + (result->target == target ? 4 : 0);
        if (rank >= bestRank) {
            best = result;
            bestRank = rank;
        }
    }
    return best;
}

void addFrameTotals(FrameTime& frame, const Value& frameTime)
{
    auto& metrics = frame.metrics;
    metrics.set(metric::fps, 1000 / frameTime);
    metrics.set(metric::frameTime, frameTime);
    metrics.set(metric::frameBudget, {1000 / frame.description.targetFps, Origin::Entered});
    metrics.set(metric::modelTime,
                sumOver(frame.stages, metric::time, [](const StageTime& stage) { return stage.isModel; }));
    metrics.set(metric::modelShare, metrics[metric::modelTime] / metrics[metric::frameTime] * 100);
    metrics.set(metric::stageTime,
                sumOver(frame.stages, metric::time, [](const StageTime& stage) { return !stage.isModel; })
                    * Value(1, frame.trace ? Origin::Measured : Origin::Entered));

    const auto mayUseNpu = [](const StageTime& stage) {
        return stage.isModel && (!stage.result || stage.result->placement == Placement::Npu);
    };
    const bool anyOnNpu = std::ranges::any_of(frame.stages, mayUseNpu);
    for (const auto name : {metric::npuTotalCycles, metric::npuTime, metric::hostOverhead})
        metrics.set(name,
                    anyOnNpu ? sumOver(frame.stages, name, mayUseNpu) : Value::unavailable("no model ran on an NPU"));
    metrics.set(metric::unattributedTime,
                metrics[metric::frameTime] - metrics[metric::modelTime] - metrics[metric::stageTime]);
    metrics.set(metric::unattributedShare, metrics[metric::unattributedTime] / metrics[metric::frameTime] * 100);
    for (auto& stage : frame.stages)
        stage.metrics.set(metric::share, stage.metrics[metric::time] / metrics[metric::frameTime] * 100);
}

Value FrameTime::wholeTime() const
{
    return metrics[metric::frameTime] ? metrics[metric::frameTime]
                                      : metrics[metric::modelTime] + metrics[metric::stageTime];
}

} // namespace npuscope
