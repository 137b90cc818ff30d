#include "core/analysis/model/run_findings.h"

#include "core/accelerators/accelerator.h"
#include "core/run/delegates.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// "CPU, not on an NPU", or "Arm cores, not on the C7x".
std::string describeHost(const BoardInfo& board)
{
    const auto npu = board.npu.value_or(NpuSpec{});
    return npu.hostName + ", not on " + (npu.shortName == NpuSpec{}.shortName ? "an " : "the ") + npu.shortName;
}

void addCpuCaveats(Result& result, const Run& run)
{
    if (run.source != RunSource::Board || result.placement != Placement::Cpu || !result.headlineTime())
        return;
    if (placementOfDelegate(run.runtime.delegate) == Placement::Cpu) {
        // Only the agent's own TFLite can switch XNNPACK.
        const bool hasSwitch = run.runtime.name == "TFLite" && run.runtime.route.empty();
        const auto* xnnpack = run.settings.xnnpack && run.runtime.hasXnnpack ? " and XNNPACK on" : " and XNNPACK off";
        result.findings.push_back(
            {finding::cpuOnly, Severity::Info,
             fmt::format("Measured on the {}, with {}{}.", describeHost(run.board),
                         formatCounted(run.settings.threads, "thread"), hasSwitch ? xnnpack : "")});
    } else if (result.status != RunStatus::Running && !result.finding(finding::nothingDelegated)) {
        result.findings.push_back({finding::nothingOffloaded, Severity::Warning,
                                   "The delegate was not seen to take any operator, so these are CPU times. Quantise "
                                   "the model to int8 and convert it for this accelerator."});
    }
}

void noteUnknownDelegate(Result& result, const Run& run)
{
    if (result.placement != Placement::Delegate)
        return;
    if (run.runtime.delegate == unnamedDelegate) {
        result.findings.push_back({finding::unknownDelegate, Severity::Info,
                                   "The log does not say whether the model ran on an NPU, a GPU or the CPU. Save it "
                                   "with the command and all that follows."});
        return;
    }
    const auto name = run.runtime.delegate.empty() ? "" : " (" + run.runtime.delegate + ")";
    result.findings.push_back(
        {finding::unknownDelegate, Severity::Info,
         fmt::format("npuscope does not know whether this delegate{} runs on an NPU, a GPU or the CPU.", name)});
}

void noteSignature(Result& result, const Run& run)
{
    if (run.source != RunSource::Board || !run.model || run.model->signatures.size() < 2 || !result.headlineTime())
        return;
    const auto& model = *run.model;
    const auto timed = model.signature.empty() ? "the main subgraph, which is none of them," : model.signature;
    const auto message = fmt::format("The model has the signatures {}. Only {} was timed, at {}.",
                                     joined(model.signatures, ", "), timed, describeTensors(model.inputs));
    result.findings.push_back(
        {finding::signatureTimed, Severity::Info, printable(message) + " You can choose another (--signature)."});
}

void warnOfNegativeOverhead(Result& result)
{
    const auto& overhead = result.metrics[metric::hostOverhead];
    if (overhead.orZero() >= 0)
        return;
    result.findings.push_back(
        {finding::negativeOverhead, Severity::Warning,
         fmt::format("NPU time exceeds wall time by {} ms, which cannot be. The NPU's clock is probably faster than "
                     "the {} used, or it changed between passes.",
                     formatBrief(-*overhead), formatFrequency(result.metrics[metric::npuClock].orZero()))});
}

void addNodeCaveats(Result& result, const Run& run)
{
    if (result.status != RunStatus::Failed && run.settings.wants(PassKind::Nodes) && !run.runtime.version.empty()
        && !run.runtime.hasNodeTiming)
        result.findings.push_back(
            {finding::noNodeTiming, Severity::Info,
             run.runtime.describe()
                 + (run.runtime.route.empty() ? " cannot time single nodes; that takes TFLite 2.12 or later."
                                              : " cannot time the operators that stay on the Arm cores.")});

    const auto& withNodes = result.metrics[metric::nodePassTime];
    const auto ratio = withNodes / result.metrics[metric::wallTimeMean];
    if (ratio && *ratio > 1.2 && result.placement == Placement::Cpu && run.settings.xnnpack && run.runtime.hasXnnpack) {
        result.findings.push_back(
            {finding::nodesWithoutXnnpack, Severity::Info,
             fmt::format("Nodes are timed with XNNPACK off, because it merges them. That way the model takes {} ms, "
                         "not {} ms, so each node is shown with its share of the shorter time.",
                         formatBrief(*withNodes), formatBrief(*result.metrics[metric::wallTimeMean]))});
    }
}

} // namespace

void addProblems(Result& result, const Run& run)
{
    for (const auto& problem : run.problems)
        result.findings.push_back(findingOf(problem, Severity::Error));
}

void addCaveats(Result& result, const Run& run)
{
    warnOfNegativeOverhead(result);
    addNotes(result, run);
    recordOf(run).addCaveats(result, run);
    addCpuCaveats(result, run);
    noteUnknownDelegate(result, run);
    addNodeCaveats(result, run);
    noteSignature(result, run);
    if (!run.companions.empty() && result.headlineTime())
        result.findings.push_back({finding::interleaved, Severity::Info,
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
        result.findings.push_back({finding::runIncomplete, Severity::Warning,
                                   run.ending.empty() ? "The run was cut short. What had arrived is shown."
                                                      : "The run was stopped early. What had arrived is shown."});
}

} // namespace npuscope
