#include "core/analysis/model/run_findings.h"

#include "core/accelerators/tidl/analysis.h"
#include "core/analysis/model/diagnosis.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

void addPlacementCaveats(Result& result, const Run& run, const NpuHealth& health)
{
    if (run.source != RunSource::Board || !result.headlineTime())
        return;
    if (result.placement == Placement::Npu) {
        if (run.tidl && !offloadOf(run) && result.layers.empty() && result.status != RunStatus::Running)
            result.findings.push_back({"npu-unchecked", Severity::Warning,
                                       "The runtime did not say what it offloaded, so it could not be confirmed that "
                                       "the C7x did the work. Run the model again with the layers pass."});
        if (health.inferences == 0 && run.board.hasEthosU && result.status != RunStatus::Running) {
            result.findings.push_back(
                {"npu-unchecked", Severity::Warning,
                 "No NPU counts arrived, so it could not be confirmed that the NPU did the work: the delegate reports "
                 "success even when it fails. Run the model again to the end."});
        }
    } else if (run.runtime.delegate.empty() && (run.board.ti || run.runtime.name != "TFLite")) {
        result.findings.push_back({"cpu-only", Severity::Info,
                                   fmt::format("Measured on the {}, with {}.",
                                               run.board.ti ? "Arm cores, not on the C7x" : "CPU, not on an NPU",
                                               formatCounted(run.settings.threads, "thread"))});
    } else if (run.runtime.delegate.empty()) {
        result.findings.push_back({"cpu-only", Severity::Info,
                                   fmt::format("Measured on the CPU, not on an NPU, with {} and XNNPACK {}.",
                                               formatCounted(run.settings.threads, "thread"),
                                               run.settings.xnnpack && run.runtime.hasXnnpack ? "on" : "off")});
    } else if (result.status != RunStatus::Running) {
        result.findings.push_back({"nothing-offloaded", Severity::Warning,
                                   "The delegate was not seen to take any operator, so these are CPU times. Quantise "
                                   "the model to int8 and convert it for this accelerator."});
    }
}

void addLogCaveats(Result& result, const Run& run)
{
    if (run.source != RunSource::Log || run.passes.empty() || run.passes[0].inferences.empty())
        return;
    const auto& pass = run.passes[0];
    if (const auto operators = pass.inferences[0].size(); operators > 1 && !run.model) {
        result.findings.push_back(
            {"operators-summed", Severity::Info,
             fmt::format("The log's {0} delegated nodes were taken to be {0} NPU operators, and every {0} readings "
                         "added up as one inference. Give the compiled model (--layer-info) to be sure.",
                         operators)});
    }
    if (const double spread = cycleSpread(pass.inferences); spread > 1.25) {
        result.findings.push_back(
            {"counts-vary", Severity::Warning,
             fmt::format("The cycle counts differ by a factor of {}, far more than one model's do. The log may mix "
                         "several models or NPU operators, and then its means say nothing.",
                         formatBrief(spread))});
    }
}

void addEstimateCaveats(Result& result, const Run& run)
{
    const auto& metrics = result.metrics;
    if (const auto& error = metrics["estimate_error"]; error && metrics["total_cycles"]) {
        result.findings.push_back(
            {"estimate-compared", Severity::Info,
             fmt::format("{}{} estimates {} cycles, {} % {} the measurement.", result.estimator,
                         run.compilation.ranOn.empty() ? "" : " on the board", formatNumber(*metrics["total_cycles"]),
                         formatNumber(std::abs(*error)), *error < 0 ? "below" : "above")});
    } else if (run.source == RunSource::Estimate && metrics["total_cycles"]) {
        result.findings.push_back(
            {"estimate-only", Severity::Info,
             fmt::format("Estimated by {} for the NPU alone, without CPU operators and the driver. Against published "
                         "board figures, such estimates have run 14 to 72 % high.",
                         result.estimator)});
    }
}

void addNodeCaveats(Result& result, const Run& run)
{
    if (result.status != RunStatus::Failed && run.settings.wants("nodes") && !run.runtime.version.empty()
        && !run.runtime.hasNodeTiming)
        result.findings.push_back(
            {"no-node-timing", Severity::Info,
             run.runtime.describe()
                 + (run.runtime.route.empty() ? " cannot time single nodes; that takes TFLite 2.12 or later."
                                              : " cannot time the operators that stay on the Arm cores.")});

    const auto& withNodes = result.metrics["node_pass_time"];
    const auto ratio = withNodes / result.metrics["wall_time_mean"];
    if (ratio && *ratio > 1.2 && result.placement == Placement::Cpu && run.settings.xnnpack && run.runtime.hasXnnpack) {
        result.findings.push_back(
            {"nodes-without-xnnpack", Severity::Info,
             fmt::format("Nodes are timed with XNNPACK off, because it merges them. That way the model takes {} ms, "
                         "not {} ms: read the nodes' shares, not their times.",
                         formatBrief(*withNodes), formatBrief(*result.metrics["wall_time_mean"]))});
    }
}

} // namespace

void addFailures(Result& result, const Run& run)
{
    for (const auto& problem : run.problems)
        result.findings.push_back(findingOf(problem, Severity::Error));
    if (const auto& summary = run.compilation.summary; summary && run.source == RunSource::Estimate
        && summary->metrics["total_cycles"].orZero() == 0 && run.problems.empty())
        result.findings.push_back(findingOf(nothingForTheNpu(run.name, result.cpuOperators), Severity::Error));
    // TI's own words say more than the crash or the status that follows them.
    if (const auto problem = diagnoseTidl(run)) {
        result.findings.push_back(findingOf(*problem, Severity::Error));
        return;
    }
    for (const auto& pass : run.passes) {
        if (const auto problem = diagnose(pass); problem && !result.finding(problem->code))
            result.findings.push_back(findingOf(*problem, Severity::Error));
    }
}

std::optional<Finding> judgeNpuHealth(const NpuHealth& health, RunSource source)
{
    const auto share = [&](std::size_t count) {
        return fmt::format("{} of {}", count, formatCounted(health.inferences, "inference"));
    };
    constexpr auto remedy = "Check dmesg, and compile the model with the board's own Vela.";
    if (health.zeroed > 0)
        return Finding{"npu-error", Severity::Error,
                       fmt::format("The NPU failed although the delegate reported success: {} counted no cycles. {}",
                                   share(health.zeroed), remedy)};
    if (health.stale == 0)
        return std::nullopt;
    if (source == RunSource::Board)
        return Finding{
            "npu-error", Severity::Error,
            fmt::format("The NPU failed although the delegate reported success: {} only repeated earlier counts. {}",
                        share(health.stale), remedy)};
    return Finding{"counts-repeat", Severity::Warning,
                   "Successive inferences have exactly the same counts. A real NPU varies a little; newer kernels "
                   "repeat the last counts when it fails."};
}

void addCaveats(Result& result, const Run& run, const NpuHealth& health)
{
    const auto& metrics = result.metrics;
    auto& findings = result.findings;
    if (auto finding = checkCounterConsistency(metrics, run.source != RunSource::Board))
        findings.push_back(std::move(*finding));
    if (const auto& overhead = metrics["host_overhead"]; overhead && *overhead < 0) {
        findings.push_back({"negative-overhead", Severity::Warning,
                            fmt::format("NPU time exceeds wall time by {} ms, which cannot be. The NPU's clock is "
                                        "probably faster than the {} used, or it changed between passes.",
                                        formatBrief(-*overhead), formatFrequency(metrics["npu_clock"].orZero()))});
    }
    if (run.tidl && metrics["npu_total_cycles"]
        && (!metrics["npu_time"] || metrics["npu_time"].restsOnAssumedClock())) {
        findings.push_back(
            metrics["npu_time"]
                ? Finding{"clock-assumed", Severity::Info,
                          fmt::format("k3conf did not give the C7x's clock, so the {}'s default of {} is assumed. Log "
                                      "in as root to have it read.",
                                      run.board.soc, formatFrequency(*metrics["npu_clock"]))}
                : Finding{"clock-unknown", Severity::Info,
                          "The log does not give the C7x's clock, so cycles are not turned into times. State it "
                          "(in the window, or with --clock-hz): by default it is 850 MHz on the AM62A and 1 GHz "
                          "on the others."});
    } else if (metrics["npu_time"] && metrics["npu_time"].restsOnAssumedClock() && run.source != RunSource::Estimate) {
        findings.push_back(
            {"clock-assumed", Severity::Info,
             fmt::format(
                 "The NPU's clock is assumed to be {}; at 800 MHz instead of 1 GHz, NPU times are 25 % longer. {}",
                 formatFrequency(metrics["npu_clock"].orZero()),
                 run.source == RunSource::Board ? "Mount debugfs and log in as root to have it read."
                                                : "State it if you know it (in the window, or with --clock-hz).")});
    }
    addNotes(result, run);
    findings.insert(findings.end(), run.advice.begin(), run.advice.end());
    addLogCaveats(result, run);
    addEstimateCaveats(result, run);
    addPlacementCaveats(result, run, health);
    addNodeCaveats(result, run);
    if (!run.companions.empty() && result.headlineTime())
        findings.push_back({"interleaved", Severity::Info,
                            "Timed in one process, in turn with " + joined(run.companions, ", ") + "."});
    addIncompleteness(result, run);
}

void addNotes(Result& result, const Run& run)
{
    for (const auto& note : run.notes)
        result.findings.push_back(findingOf(note, note.remedy.empty() ? Severity::Info : Severity::Warning));
}

void addIncompleteness(Result& result, const Run& run)
{
    if (result.status == RunStatus::Partial && run.ending != "finished")
        result.findings.push_back({"run-incomplete", Severity::Warning,
                                   run.ending.empty() ? "The run was cut short. What had arrived is shown."
                                                      : "The run was stopped early. What had arrived is shown."});
}

} // namespace npuscope
