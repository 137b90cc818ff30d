#include "core/accelerators/ethos/findings.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/state.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

void addClockCaveat(Result& result, const Run& run)
{
    const auto& time = result.metrics[metric::npuTime];
    if (!time || !time.restsOnAssumedClock() || run.source == RunSource::Estimate)
        return;
    if (const auto& mode = ethosState(run).driveMode; !mode.empty()) {
        result.findings.push_back(
            {finding::clockAssumed, Severity::Info,
             fmt::format("The NPU's clock is assumed to be {}, as the board was in {} mode when the run began. Mount "
                         "debugfs and log in as root to have it read.",
                         formatFrequency(result.metrics[metric::npuClock].orZero()), mode)});
        return;
    }
    result.findings.push_back(
        {finding::clockAssumed, Severity::Info,
         fmt::format("The NPU's clock is assumed to be {}; at 800 MHz instead of 1 GHz, NPU times are 25 % longer. {}",
                     formatFrequency(result.metrics[metric::npuClock].orZero()),
                     run.source == RunSource::Board ? "Mount debugfs and log in as root to have it read."
                                                    : "State it if you know it (--clock-hz).")});
}

void addLogCaveats(Result& result, const Run& run)
{
    const auto& passes = ethosState(run).passes;
    if (run.source != RunSource::Log || passes.empty() || passes[0].inferences.empty())
        return;
    const auto& pass = passes[0];
    if (const auto operators = pass.inferences[0].size(); operators > 1 && !run.model) {
        result.findings.push_back(
            {finding::operatorsSummed, Severity::Info,
             fmt::format("The log's {0} delegated nodes were taken to be {0} NPU operators, and every {0} readings "
                         "added up as one inference. Give the compiled model (--layer-info) to be sure.",
                         operators)});
    }
    if (const double spread = cycleSpread(pass.inferences); spread > 1.25) {
        result.findings.push_back(
            {finding::countsVary, Severity::Warning,
             fmt::format("The cycle counts differ by a factor of {}, far more than one model's do. The log may mix "
                         "several models or NPU operators, and then its means say nothing.",
                         formatBrief(spread))});
    }
}

void addEstimateCaveats(Result& result, const Run& run)
{
    const auto& metrics = result.metrics;
    if (const auto& error = metrics[metric::estimateError]; error && metrics[metric::totalCycles]) {
        result.findings.push_back({finding::estimateCompared, Severity::Info,
                                   fmt::format("{}{} estimates {} cycles, {} % {} the measurement.", result.estimator,
                                               ethosState(run).compilation.ranOn.empty() ? "" : " on the board",
                                               formatNumber(*metrics[metric::totalCycles]),
                                               formatNumber(std::abs(*error)), *error < 0 ? "below" : "above")});
    } else if (result.isPredicted()) {
        result.findings.push_back(
            {finding::estimateOnly, Severity::Info,
             fmt::format(
                 "Predicted from the computing cycles of {}, not measured. Such predictions were from 26 % under "
                 "to 29 % over four published i.MX 93 times. Vela's own total, for the NPU alone, is {}.",
                 result.estimator, briefTime(metrics[metric::npuTime]))});
    } else if (run.source == RunSource::Estimate && metrics[metric::totalCycles]) {
        result.findings.push_back(
            {finding::estimateOnly, Severity::Info,
             fmt::format("Estimated by {} for the NPU alone, without CPU operators and the driver.",
                         result.estimator)});
    }
}

void explainMissingEstimates(Result& result, const Run& run)
{
    const auto& table = ethosState(run).compilation.estimates;
    if (run.source != RunSource::Estimate || !table.isOfIdleSubgraph())
        return;
    const bool isStartUp =
        std::ranges::all_of(table.rows, [](const VelaRow& row) { return row.sourceType.starts_with("Variable"); })
        || (run.model && std::ranges::count(run.model->nodes, "CALL_ONCE", &NodeInfo::type) > 0);
    const bool hasTotal = static_cast<bool>(result.metrics[metric::totalCycles]);
    result.findings.push_back(
        {finding::layersUnavailable, hasTotal ? Severity::Info : Severity::Warning,
         fmt::format("There are no layers: with the Regor core, Vela's table covers only the model's {} subgraph, "
                     "which has no NPU operator. The Python core lists them all.{}",
                     isStartUp ? "start-up" : "last",
                     hasTotal ? ""
                              : " For the total cycles, give the summary CSV, or have Vela print its cycle estimate "
                                "(--verbose-cycle-estimate).")});
}

void addWarningsOfVelaFiles(Result& result, const Compilation& compilation)
{
    for (const auto& warning : compilation.summary ? compilation.summary->warnings : std::vector<Problem>{})
        result.findings.push_back(findingOf(warning, Severity::Warning));
    for (const auto& warning : compilation.estimates.warnings)
        result.findings.push_back(findingOf(warning, Severity::Warning));
}

const char* whatIsMissingForU85(const Result& result)
{
    if (result.source == RunSource::Estimate)
        return "So MACs are Vela's own count, and layers are only the rows of its per-layer file, if there is one.";
    if (result.source == RunSource::Model)
        return "So this file gives no MACs and no layers. Vela's summary and per-layer file have estimates of both.";
    return "Nor does it know its memory events. So there are no MACs, layers or bytes moved, and the counts keep the "
           "names that they came with.";
}

void warnIfUnchecked(Result& result, const Run& run)
{
    const bool ranOnNpu =
        run.source == RunSource::Board && run.model && run.model->isCompiled() && result.headlineTime();
    const bool hasCounts =
        std::ranges::any_of(ethosState(run).passes, [](const EthosPass& pass) { return !pass.inferences.empty(); });
    if (ranOnNpu && !hasCounts && result.status != RunStatus::Running) {
        result.findings.push_back(
            {finding::npuUnchecked, Severity::Warning,
             "No NPU counts arrived, so it could not be confirmed that the NPU did the work: the delegate reports "
             "success even when it fails. Run the model again to the end."});
    }
}

} // namespace

std::optional<Finding> judgeNpuHealth(const NpuHealth& health, RunSource source)
{
    const auto share = [&](std::size_t count) {
        return fmt::format("{} of {}", count, formatCounted(health.inferences, "inference"));
    };
    constexpr auto remedy = "Check dmesg, and compile the model with the board's own Vela.";
    if (health.zeroed > 0)
        return Finding{finding::npuError, Severity::Error,
                       fmt::format("The NPU failed although the delegate reported success: {} counted no cycles. {}",
                                   share(health.zeroed), remedy)};
    if (health.stale == 0)
        return std::nullopt;
    if (source == RunSource::Board)
        return Finding{
            finding::npuError, Severity::Error,
            fmt::format("The NPU failed although the delegate reported success: {} only repeated earlier counts. {}",
                        share(health.stale), remedy)};
    return Finding{finding::countsRepeat, Severity::Warning,
                   "Successive inferences have exactly the same counts. A real NPU varies a little; newer kernels "
                   "repeat the last counts when it fails."};
}

void addEthosCaveats(Result& result, const Run& run)
{
    if (auto finding = checkCounterConsistency(result.metrics, run.source != RunSource::Board))
        result.findings.push_back(std::move(*finding));
    addClockCaveat(result, run);
    if (isEthosU85(result.npu))
        result.findings.push_back(
            {finding::commandsNotDecoded, Severity::Info,
             fmt::format("npuscope does not decode the commands of an Ethos-U85. {}", whatIsMissingForU85(result))});
    std::ranges::copy(ethosState(run).advice, std::back_inserter(result.findings));
    addWarningsOfVelaFiles(result, ethosState(run).compilation);
    addLogCaveats(result, run);
    addEstimateCaveats(result, run);
    explainMissingEstimates(result, run);
    warnIfUnchecked(result, run);
}

} // namespace npuscope
