#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/command_stream.h"
#include "core/accelerators/ethos/estimate.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/accelerators/tidl/analysis.h"
#include "core/analysis/application/application.h"
#include "core/analysis/model/latency.h"
#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/nodes.h"
#include "core/analysis/model/run_findings.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/analysis/system.h"
#include "core/text/strings.h"

#include <algorithm>
#include <fmt/format.h>

namespace npuscope {
namespace {

/// Operators that a delegate took over, as seen by the nodes pass or told by the delegate itself.
int countDelegatedNodes(const Run& run)
{
    if (run.tidl)
        return diagnoseTidl(run) ? 0 : offloadOf(run).value_or(TidlOffload{.offloadedNodes = 1}).offloadedNodes;
    if (run.model && run.model->isCompiled())
        return static_cast<int>(run.model->partitions.size());
    int count = 0;
    for (const auto& node : timeNodes(run).nodes)
        count += node.layer.placement == Placement::Npu ? static_cast<int>(node.operators.size()) : 0;
    if (count > 0 || run.passes.empty())
        return count;
    return readDelegateText(run.passes.front().log).delegation.value_or(Delegation{}).delegatedNodes;
}

/// Every metric of the report's contract is present from the start, with the reason why it may stay unavailable.
void seedMetrics(Result& result, const Run& run, const std::string& commonReason)
{
    const auto seed = [&](std::string_view name, const std::string& reason) {
        result.metrics.set(name, Value::unavailable(commonReason.empty() ? reason : commonReason));
    };
    const bool isBoard = run.source == RunSource::Board;
    const std::string notGiven =
        run.source == RunSource::Estimate ? "Vela does not estimate it" : "the file does not give it";
    for (const auto* name : {"samples", "wall_time_mean", "wall_time_stddev", "wall_time_p50", "wall_time_p95",
                             "wall_time_min", "wall_time_max", "load_time", "first_inference_time"})
        seed(name, isBoard ? "the latency pass gave no result" : notGiven);

    const bool onCpu = result.placement == Placement::Cpu;
    const std::string noNpu = "the model did not run on an NPU";
    seed("npu_total_cycles",
         onCpu          ? noNpu
             : !isBoard ? notGiven
             : run.tidl ? "the layers pass gave no result"
                        : "the NPU's counters were not read");
    for (const int event : {pmu::active, pmu::idle, pmu::axi0Read, pmu::axi1Read, pmu::axi0Write, pmu::axi1Write})
        seed(pmu::metricName(event),
             onCpu                                   ? noNpu
                 : run.tidl                          ? "a C7x has no such counter"
                 : run.source == RunSource::Estimate ? notGiven
                                                     : "event " + std::to_string(event) + " was not counted");
    seed("mac_count",
         onCpu          ? noNpu
             : run.tidl ? "it takes the layers pass and the artifacts' netLog.txt"
                        : "it takes the Vela-compiled model");
    seed("layer_cycle_sum", onCpu ? noNpu : "the NPU's layers were not traced");
    seed("total_cycles", "there is no Vela estimate");
    result.metrics.set("npu_clock", onCpu ? Value::unavailable(noNpu) : run.board.npuClockHz);
}

void addModelMetrics(Metrics& metrics, const ModelInfo& model, int delegatedNodes)
{
    if (model.bytes > 0)
        metrics.set("model_size", static_cast<double>(model.bytes));
    if (model.nodes.empty())
        return;
    metrics.set("node_count", static_cast<double>(model.nodes.size()));
    metrics.set("npu_node_count", delegatedNodes);
    if (!model.isCompiled())
        return;
    const auto largest = [&](std::int64_t NpuPartition::*size) { return static_cast<double>(largestOf(model, size)); };
    metrics.set("model_weight_memory", largest(&NpuPartition::weightBytes));
    metrics.set("arena_size", largest(&NpuPartition::arenaBytes));
    metrics.set("sram_usage", largest(&NpuPartition::sramBytes));
    try {
        double macs = 0;
        for (const auto& partition : model.partitions)
            macs += static_cast<double>(decodeCommandStream(partition.payload).macs());
        metrics.set("mac_count", macs);
    } catch (const BadInput& failure) {
        metrics.set("mac_count", Value::unavailable(failure.problem().cause));
    }
}

/// A log that names its runtime says whether a delegate took part. Other imports are of an accelerator.
Placement placementOf(const Run& run)
{
    if (run.source == RunSource::Board || run.source == RunSource::Model)
        return countDelegatedNodes(run) > 0 ? Placement::Npu : Placement::Cpu;
    const bool isOnCpu = run.source == RunSource::Log && !run.runtime.name.empty() && run.runtime.delegate.empty();
    return isOnCpu ? Placement::Cpu : Placement::Npu;
}

std::string acceleratorOf(const Run& run, Placement placement)
{
    const bool isEthosU = run.board.hasEthosU || (run.source != RunSource::Board && !run.isForOtherNpu);
    return placement == Placement::Cpu        ? ""
        : run.tidl                            ? c7xAccelerator
        : run.accelerator.empty() && isEthosU ? imx93().accelerator
                                              : run.accelerator;
}

/// Figures that came ready-made, and those that an estimate has from the compiled file, which is Vela's work too.
void addGivenMetrics(Result& result, const Run& run)
{
    auto& metrics = result.metrics;
    if (const auto macs = parseNumber(result.accelerator.substr(result.accelerator.rfind('-') + 1)))
        metrics.set("macs_per_cycle", {*macs, Origin::Entered});
    if (run.source == RunSource::Estimate) {
        for (const auto& metric : Metrics(metrics))
            metrics.set({metric.name, metric.unit, metric.value * Value(1, Origin::Estimated)});
    }
    for (const auto& metric :
         run.countsAreLabelled&& run.stated.events ? relabelled(run.given, *run.stated.events) : run.given)
        metrics.set(metric);
    addEstimate(result, run);
    if (const auto& clock = metrics["npu_clock"];
        run.stated.clockHz && result.placement == Placement::Npu && (!clock || clock.restsOnAssumedClock()))
        metrics.set("npu_clock", {*run.stated.clockHz, Origin::Entered});
}

RunStatus statusOf(const Result& result, const Run& run)
{
    if (result.status == RunStatus::Running)
        return RunStatus::Running;
    const bool hasResult = result.headlineTime() || result.metrics["npu_total_cycles"] || !result.layers.empty()
        || (run.source == RunSource::System && !run.system.series.empty()) || result.metrics["frames"].orZero() > 0;
    if (std::ranges::count(result.findings, Severity::Error, &Finding::severity) > 0)
        return hasResult ? RunStatus::Partial : RunStatus::Failed;
    const bool endedAsPlanned =
        run.ending == "finished" || (run.ending == "stopped" && run.settings.untilStopped && hasResult);
    return endedAsPlanned ? RunStatus::Complete : RunStatus::Partial;
}

std::string collectLogs(const Run& run)
{
    std::string text = run.compilation.console.empty() ? "" : "── Vela ──\n" + run.compilation.console + "\n";
    for (const auto& pass : run.passes) {
        if (!pass.log.empty())
            text += "── " + pass.kind + " ──\n" + pass.log + (pass.log.ends_with('\n') ? "" : "\n");
    }
    for (const auto& [name, printed] : {std::pair{"output", &run.launched.output}, {"errors", &run.launched.errors}}) {
        constexpr std::size_t shown = 100'000;
        const auto cut = printed->size() - std::min(printed->size(), shown);
        if (!printed->empty())
            text += fmt::format("── {} ──\n{}{}\n", name, cut > 0 ? "[…]" : "", printed->substr(cut));
    }
    return text;
}

/// Everything that the passes measured, and all that follows from it.
void addMeasurements(Result& result, const Run& run)
{
    addLatency(result, run);
    if (!run.tidl) {
        addCounts(result, run);
        addDerivedMetrics(result, run.isForOtherNpu);
        addLayers(result, run);
        return;
    }
    const auto subgraphs = profileSubgraphs(result, run);
    addTidlMetrics(result, run, subgraphs);
    addDerivedMetrics(result, true);
    addTidlLayers(result, run, subgraphs);
}

/// A table of means, which tells nothing of pads and threads.
void addGivenElements(Result& result, const Run& run)
{
    PipelineProfile profile;
    profile.elements.reserve(run.givenLayers.size());
    for (const auto& row : run.givenLayers)
        profile.elements.push_back({.name = row.name,
                                    .role = row.name.starts_with("queue") ? ElementRole::Waiting : ElementRole::Work,
                                    .metrics = row.metrics,
                                    .label = row.name});
    for (const auto* name : {"fps", "frames"})
        result.metrics.set(name, run.givenLayers.back().metrics[name]);
    result.frameSource = run.stated.frameSource;
    result.pipeline = std::make_shared<const PipelineProfile>(std::move(profile));
}

/// An application, a pipeline, or the board as a whole.
void analyseProgram(Result& result, const Run& run)
{
    addFailures(result, run);
    // A launch that npuscope itself refused has nothing more to explain.
    const auto refusals = result.findings;
    if (run.source == RunSource::Application)
        addApplication(result, run);
    if (run.source == RunSource::Pipeline && !run.givenLayers.empty())
        addGivenElements(result, run);
    else if (run.source == RunSource::Pipeline)
        addPipeline(result, run);
    if (!refusals.empty() && result.metrics["frames"].orZero() == 0)
        result.findings = refusals;
    addLaunchFindings(result, run);
    if (run.source == RunSource::System || !run.givenLayers.empty())
        addNotes(result, run);
    result.status = statusOf(result, run);
    addIncompleteness(result, run);
}

void analyseModel(Result& result, const Run& run)
{
    addFailures(result, run);
    // Any of a board's timed inferences may have failed unseen once one has, so none of its times may be shown.
    const auto health = checkNpuHealth(run);
    const auto sickness = judgeNpuHealth(health, run.source);
    const bool isVoid = diagnoseTidl(run)
        || (sickness && sickness->severity == Severity::Error
            && (run.source == RunSource::Board || health.zeroed == health.inferences));
    if (sickness)
        result.findings.push_back(*sickness);

    seedMetrics(result, run, !isVoid ? "" : run.tidl ? "the C7x did not run the model" : "the NPU failed");
    if (run.model)
        addModelMetrics(result.metrics, *run.model, countDelegatedNodes(run));
    addGivenMetrics(result, run);
    if (isVoid)
        addDerivedMetrics(result, run.isForOtherNpu);
    else
        addMeasurements(result, run);

    result.status = statusOf(result, run);
    addCaveats(result, run, health);
    if (!result.finding("counters-inconsistent"))
        result.limit = judgeLimit(result.metrics);
}

} // namespace

ResultPtr analyse(const Run& run, bool isLive)
{
    Result result{.id = run.id,
                  .name = run.name,
                  .started = run.started,
                  .target = run.target,
                  .source = run.source,
                  .hasBadInput = run.hasBadInput,
                  .takesStatedEvents = run.countsAreLabelled
                      || std::ranges::any_of(run.passes, [](const Pass& pass) { return !pass.events; }),
                  .settings = run.settings,
                  .board = run.board,
                  .runtime = run.runtime,
                  .model = run.model,
                  .frame = run.frame,
                  .placement = placementOf(run),
                  .vendorLog = collectLogs(run)};
    result.experiment = run.experiment;
    result.trial = run.trial;
    result.isReplay = run.isReplay;
    result.status = isLive ? RunStatus::Running : RunStatus::Partial;
    result.accelerator = acceleratorOf(run, result.placement);
    result.estimator =
        run.source == RunSource::Estimate && !run.compilation.summary ? run.runtime.name : run.compilation.describe();
    if (run.source == RunSource::Estimate)
        result.runtime = {.name = result.estimator};
    result.cpuOperators = cpuOperatorsOf(run);
    if (result.isOfModel()) {
        analyseModel(result, run);
    } else {
        analyseProgram(result, run);
    }
    addSystem(result, run);
    std::ranges::stable_sort(result.findings, std::greater(), &Finding::severity);
    return std::make_shared<const Result>(std::move(result));
}

} // namespace npuscope
