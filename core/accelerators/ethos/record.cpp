#include "core/accelerators/ethos/record.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/compiled_model.h"
#include "core/accelerators/ethos/delegated_work.h"
#include "core/accelerators/ethos/estimate.h"
#include "core/accelerators/ethos/failures.h"
#include "core/accelerators/ethos/findings.h"
#include "core/accelerators/ethos/fold.h"
#include "core/accelerators/ethos/npu_layers.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/accelerators/ethos/pmu_summary.h"
#include "core/accelerators/ethos/prediction.h"
#include "core/accelerators/ethos/source_model.h"
#include "core/accelerators/ethos/vela_system.h"
#include "core/accelerators/own_record.h"
#include "core/analysis/model/utilization.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

std::string namesOfEvents(const std::vector<int>& events)
{
    std::vector<std::string> names;
    names.reserve(events.size());
    const auto& known = pmu::counterSet().events;
    for (const int index : events) {
        const auto event = std::ranges::find(known, index, &CounterEvent::index);
        names.push_back(event == known.end() ? "an unknown event" : event->name);
    }
    return joined(names, ", ");
}

bool hasCompiledModel(const Run& run)
{
    return run.model && run.model->isCompiled();
}

/// Vela's summary describes the system that it estimates for. Other figures for the NPU that the i.MX 93 has are taken
/// to be for that chip, unless something speaks against it.
NpuSpec npuOfRun(const EthosState& state, const Run& run)
{
    if (state.compilation.summary && run.source == RunSource::Estimate)
        return npuOfEstimate(*state.compilation.summary, state.compilation.estimates);
    auto id = state.npuId;
    if (hasCompiledModel(run) && id.value_or("").empty())
        id = npuIdOf(*run.model);
    const auto memory = externalMemoryIn(run.given);
    const bool isOtherSystem = state.isSimulated || state.hasCustomProfile || memory == ExternalMemory::Flash;
    if (!id || (id == imx93().npu.id && !isOtherSystem))
        return imx93().npu;
    auto npu = ethosSpec(*id);
    npu.externalMemory = memory;
    return npu;
}

std::string describeVelaSettings(const VelaSettings& vela)
{
    return joined({vela.usesRegor ? "Regor" : "Python core", vela.optimisesForSize ? "for size" : "for performance",
                   vela.cacheBytes > 0 ? formatBytes(vela.cacheBytes) + " of SRAM" : ""},
                  ", ");
}

class EthosRecord : public AcceleratorRecord {
public:
    EthosState state;

    void fold(Run& run, const Event& event) override { foldEthosEvent(state, run, event); }

    void checkSuppliedFacts(const SuppliedFacts& supplied) const override
    {
        if (!supplied.events)
            return;
        if (state.countsAreLabelled && supplied.events->size() != labelledEvents.size())
            throw BadInput("events-count", "A PMU summary has four counters.",
                           "State four events, in the order of its rows.");
        auto events = *supplied.events;
        std::erase(events, 0);
        for (const auto& pass : state.passes) {
            if (pass.kind == PassKind::Log && pass.events && !pass.events->empty() && *pass.events != events)
                throw BadInput("events-differ",
                               fmt::format("The log says that it counted {}, not {}.", namesOfEvents(*pass.events),
                                           namesOfEvents(events)),
                               "Leave the events out: the log's own are used.");
        }
    }

    int delegatedNodes(const Run& run) const override
    {
        if (hasCompiledModel(run))
            return static_cast<int>(run.model->partitions.size()) + delegatedWorkOf(run).extraOperators;
        if (const int seen = AcceleratorRecord::delegatedNodes(run); seen > 0 || run.passes.empty())
            return seen;
        return readDelegateText(run.passes.front().log).delegation.value_or(Delegation{}).delegatedNodes;
    }

    void describe(Result& result, const Run& run) const override
    {
        const bool isOnBoard = run.source == RunSource::Board;
        // On a board, a model that is not compiled reaches an accelerator only through some other delegate.
        if (result.placement == Placement::Npu && (!isOnBoard || hasCompiledModel(run)))
            result.npu = npuOfRun(state, run);
        const auto cacheBytes = run.settings.vela.cacheBytes;
        result.isCacheLimited = state.compilation.summary
            && (run.settings.vela.optimisesForSize || (cacheBytes > 0 && cacheBytes < imx93().sramBytes));
        result.takesSuppliedEvents = state.countsAreLabelled
            || std::ranges::any_of(state.passes, [](const EthosPass& pass) { return !pass.events; });
        result.cpuOperators = cpuOperatorsOf(run);
        result.sourceModel = ethosSourceModel(run, {});

        if (state.compilation.summary)
            result.estimator = state.compilation.describe();
        if (state.compilation.summary || run.source == RunSource::Estimate)
            result.estimatorName = "Vela";
        if (run.source == RunSource::Estimate)
            result.runtime = {.name = result.estimator};
        if (!result.npu.id.empty())
            result.compilation.emplace_back("NPU", result.npu.id);
        if (run.model)
            result.compilation.emplace_back("Vela version", run.model->velaVersion);
        if (!result.npu.id.empty() && (isOnBoard || run.source == RunSource::Estimate))
            result.compilation.emplace_back("Vela set-up", describeVelaSettings(run.settings.vela));
        if (!state.compilation.console.empty())
            result.vendorLog.insert(0, "── Vela ──\n" + state.compilation.console + "\n");
    }

    std::string addFailures(Result& result, const Run& run) const override
    {
        if (run.source == RunSource::Estimate && isAllLeftToTheCpu(run) && run.problems.empty())
            result.findings.push_back(
                findingOf(nothingForTheNpu(run.name, run.model.get(), result.cpuOperators), Severity::Error));
        AcceleratorRecord::addFailures(result, run);

        const auto health = checkNpuHealth(run);
        const auto finding = judgeNpuHealth(health, run.source);
        if (!finding)
            return {};
        result.findings.push_back(*finding);
        // Once one of a board's inferences has failed, any of its timed ones may have failed unseen.
        const bool nothingIsSound = run.source == RunSource::Board || health.zeroed == health.inferences;
        return finding->severity == Severity::Error && nothingIsSound ? "the NPU failed" : "";
    }

    double shortestSoundTime(const Run& run) const override { return leastNpuTime(run); }

    std::string whyMissing(std::string_view name, const Run& run) const override
    {
        if (name == metric::npuTotalCycles)
            return run.source == RunSource::Board ? "the NPU's counters were not read" : "";
        if (run.source != RunSource::Estimate && isEthosU85(npuOfRun(state, run)))
            return "npuscope decodes neither the commands nor the memory events of an Ethos-U85";
        if (name == metric::macCount)
            return "it takes the Vela-compiled model";
        if (name == metric::layerCycleSum)
            return "the NPU's layers were not traced";
        const auto& events = pmu::counterSet().events;
        const auto event = std::ranges::find(events, name, &CounterEvent::metric);
        if (event == events.end() || run.source == RunSource::Estimate)
            return {};
        return event->name + " was not counted";
    }

    void addKnownMetrics(Result& result, const Run& run) const override
    {
        // In an estimate, the compiled model is Vela's work too.
        const Value factor(1, run.source == RunSource::Estimate ? Origin::Estimated : Origin::Measured);
        for (const auto& metric : hasCompiledModel(run) ? compiledModelMetrics(*run.model) : Metrics{}) {
            if (!run.given.find(metric.name))
                result.metrics.set(metric.name, metric.value * factor);
        }
        if (state.countsAreLabelled && run.supplied.events)
            relabelCounts(result.metrics, *run.supplied.events);
        addEstimate(result, run);
        compareDelegationWithFile(result, run);
    }

    void addMeasurements(Result& result, const Run& run) const override
    {
        addCounts(result, run);
        addDerivedMetrics(result);
        addPrediction(result, run);
        const auto program = readProgram(result, run);
        result.sourceModel = ethosSourceModel(run, program);
        addLayers(result, run,
                  run.source == RunSource::Estimate ? estimatedPartitions(run, program)
                                                    : tracedPartitions(result, run, program));
    }

    void addCaveats(Result& result, const Run& run) const override { addEthosCaveats(result, run); }
};

} // namespace

std::unique_ptr<AcceleratorRecord> makeEthosRecord()
{
    return std::make_unique<EthosRecord>();
}

const EthosState& ethosState(const Run& run)
{
    return ownState<EthosRecord>(run);
}

EthosState& claimEthosState(Run& run)
{
    return claimState<EthosRecord>(run);
}

} // namespace npuscope
