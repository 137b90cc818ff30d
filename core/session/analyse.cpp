#include "core/session/analyse.h"

#include "core/accelerators/accelerator.h"
#include "core/analysis/application/application.h"
#include "core/analysis/model/contract_metrics.h"
#include "core/analysis/model/latency.h"
#include "core/analysis/model/layer_links.h"
#include "core/analysis/model/observation_cost.h"
#include "core/analysis/model/placement.h"
#include "core/analysis/model/plausibility.h"
#include "core/analysis/model/run_findings.h"
#include "core/analysis/model/suspected_failures.h"
#include "core/analysis/model/utilization.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/analysis/system.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

void addModelMetrics(Metrics& metrics, const ModelInfo& model, int delegatedNodes)
{
    if (model.bytes > 0)
        metrics.set(metric::modelSize, Value::measured(static_cast<double>(model.bytes)));
    if (model.externalWeightBytes > 0)
        metrics.set(metric::externalWeightSize, Value::measured(static_cast<double>(model.externalWeightBytes)));
    if (model.nodes.empty())
        return;
    metrics.set(metric::nodeCount, Value::measured(static_cast<double>(model.nodes.size())));
    metrics.set(metric::npuNodeCount, Value::measured(delegatedNodes));
}

/// What is known without measuring: from the model, the NPU's profile, a compiler, a report or the user.
void addKnownMetrics(Result& result, const Run& run)
{
    auto& metrics = result.metrics;
    if (run.model)
        addModelMetrics(metrics, *run.model, recordOf(run).delegatedNodes(run));
    if (result.npu.macsPerCycle)
        metrics.set(metric::macsPerCycle, result.npu.macsPerCycle);
    // An estimate's model is the compiler's work too.
    if (run.source == RunSource::Estimate) {
        for (const auto& metric : Metrics(metrics))
            metrics.set({metric.name, metric.unit, metric.value * Value(1, Origin::Estimated)});
    }
    for (const auto& metric : run.given)
        metrics.set(metric);
    recordOf(run).addKnownMetrics(result, run);

    const auto& clock = metrics[metric::npuClock];
    const bool isClockRead = clock && !clock.restsOnAssumedClock();
    if (run.supplied.clockHz && result.placement == Placement::Npu && !isClockRead)
        metrics.set(metric::npuClock, {*run.supplied.clockHz, Origin::Entered});
}

bool hasAnyResult(const Result& result, const Run& run)
{
    if (run.source == RunSource::System && !run.system.series.empty())
        return true;
    return result.headlineTime() || result.metrics[metric::npuTotalCycles] || !result.layers.empty()
        || result.metrics[metric::frames].orZero() > 0;
}

RunStatus statusOf(const Result& result, const Run& run)
{
    if (result.status == RunStatus::Running)
        return RunStatus::Running;
    const bool hasResult = hasAnyResult(result, run);
    if (std::ranges::count(result.findings, Severity::Error, &Finding::severity) > 0)
        return hasResult ? RunStatus::Partial : RunStatus::Failed;
    const bool wasMeantToBeStopped = run.ending == "stopped" && run.settings.untilStopped && hasResult;
    return run.ending == "finished" || wasMeantToBeStopped ? RunStatus::Complete : RunStatus::Partial;
}

/// The end of what a traced program printed on one stream, under a heading.
std::string streamSection(const char* heading, const std::string& printed)
{
    constexpr std::size_t mostShown = 100'000;
    if (printed.empty())
        return {};
    if (printed.size() <= mostShown)
        return fmt::format("── {} ──\n{}\n", heading, printed);
    return fmt::format("── {} ──\n[…]{}\n", heading, printed.substr(printed.size() - mostShown));
}

std::string collectLogs(const Run& run)
{
    std::string text;
    for (const auto& pass : run.passes) {
        if (!pass.log.empty())
            text += fmt::format("── {} ──\n{}{}", passName(pass.kind), pass.log, pass.log.ends_with('\n') ? "" : "\n");
    }
    return text + streamSection("output", run.launched.output) + streamSection("errors", run.launched.errors);
}

/// From another tool's table of means, which tells nothing of pads and threads.
void addGivenElements(Result& result, const Run& run)
{
    PipelineProfile profile;
    profile.elements.reserve(run.givenLayers.size());
    for (const auto& row : run.givenLayers)
        profile.elements.push_back({.name = row.name,
                                    .role = row.name.starts_with("queue") ? ElementRole::Waiting : ElementRole::Work,
                                    .metrics = row.metrics,
                                    .label = row.name});
    const auto& last = run.givenLayers.back().metrics;
    result.metrics.set(metric::fps, last[metric::fps]);
    result.metrics.set(metric::frames, last[metric::frames]);
    result.frameSource = run.supplied.frameSource;
    result.pipeline = std::make_shared<const PipelineProfile>(std::move(profile));
}

/// An application, a pipeline, or the board as a whole.
void analyseProgram(Result& result, const Run& run)
{
    addProblems(result, run);
    const auto problems = result.findings;
    const bool isFromTable = !run.givenLayers.empty();
    if (run.source == RunSource::Application)
        addApplication(result, run);
    else if (run.source == RunSource::Pipeline && isFromTable)
        addGivenElements(result, run);
    else if (run.source == RunSource::Pipeline)
        addPipeline(result, run);
    // When npuscope itself refused the launch, findings on its missing frames would only mislead.
    if (!problems.empty() && result.metrics[metric::frames].orZero() == 0)
        result.findings = problems;
    if (const auto& time = result.metrics[metric::frameTime]; time && result.status != RunStatus::Running)
        result.stretches = result.application ? stretchesOf(*result.application) : stretchesOf(run.pipeline, *time);
    addLaunchFindings(result, run);
    addNotes(result, run);
    result.status = statusOf(result, run);
    addIncompleteness(result, run);
}

void analyseModel(Result& result, const Run& run)
{
    const auto& record = recordOf(run);
    record.describe(result, run);
    addProblems(result, run);
    auto whyTimesAreWithheld = record.addFailures(result, run);
    if (whyTimesAreWithheld.empty())
        whyTimesAreWithheld = addSuspectedFailures(result, run);
    addContractMetrics(result, run, whyTimesAreWithheld);
    addKnownMetrics(result, run);
    if (whyTimesAreWithheld.empty()) {
        addLatency(result, run);
        record.addMeasurements(result, run);
    } else {
        addDerivedMetrics(result);
    }
    linkLayers(result);
    result.status = statusOf(result, run);
    addCaveats(result, run);
    checkPartsAddUp(result);
    checkFiguresArePossible(result);
    if (!result.finding(finding::countersInconsistent))
        result.limit = judgeLimit(result.metrics, result.npu);
}

} // namespace

ResultPtr analyse(const Run& run, bool isLive)
{
    Result result{.id = run.id,
                  .name = run.name,
                  .started = run.started,
                  .target = run.target,
                  .source = run.source,
                  .status = isLive ? RunStatus::Running : RunStatus::Partial,
                  .hasBadInput = run.hasBadInput,
                  .settings = run.settings,
                  .board = run.board,
                  .runtime = run.runtime,
                  .model = run.model,
                  .sourceModel = run.model,
                  .variant = run.variant,
                  .refusedChanges = run.refusedChanges,
                  .frame = run.frame,
                  .launch = run.launched.launch,
                  .placement = placementOf(run),
                  .experiment = run.experiment,
                  .recordedOutputs = run.recordedOutputs,
                  .isReplay = run.isReplay,
                  .vendorLog = collectLogs(run)};
    if (run.source == RunSource::Estimate) {
        result.estimator = run.runtime.name;
        result.estimatorName = run.runtime.name;
    }
    if (result.isOfModel())
        analyseModel(result, run);
    else
        analyseProgram(result, run);
    addSystem(result, run);
    if (result.isOfModel())
        recordOf(run).conclude(result, run);
    fitLayersToHeadline(result);
    std::ranges::stable_sort(result.findings, std::greater(), &Finding::severity);
    return std::make_shared<const Result>(std::move(result));
}

} // namespace npuscope
