#include "core/accelerators/tidl/record.h"

#include "core/accelerators/own_record.h"
#include "core/accelerators/tidl/analysis.h"
#include "core/accelerators/tidl/fold.h"
#include "core/accelerators/tidl/procedure_summary.h"
#include "core/accelerators/tidl/source_model.h"
#include "core/analysis/model/utilization.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

void addC7xClockCaveat(Result& result, const Run& run)
{
    const auto& metrics = result.metrics;
    if (!metrics[metric::npuTotalCycles])
        return;
    if (!metrics[metric::npuTime]) {
        result.findings.push_back(
            {finding::clockUnknown, Severity::Info,
             "The log does not give the C7x's clock, so cycles are not turned into times. State it "
             "(--clock-hz): by default it is 850 MHz on the AM62A and 1 GHz "
             "on the others."});
    } else if (metrics[metric::npuTime].restsOnAssumedClock()) {
        result.findings.push_back(
            {finding::clockAssumed, Severity::Info,
             fmt::format("k3conf did not give the C7x's clock, so the {}'s default of {} is assumed. Log in as root to "
                         "have it read.",
                         run.board.soc, formatFrequency(metrics[metric::npuClock].orZero()))});
    }
}

/// A run without artifacts is on the Arm cores, or is a table of TI's; most of the defaults suit it.
class TidlRecord : public AcceleratorRecord {
public:
    TidlState state;

    void fold(Run& run, const Event& event) override { foldTidlEvent(state, run, event); }

    int delegatedNodes(const Run& run) const override
    {
        if (!state.artifacts)
            return AcceleratorRecord::delegatedNodes(run);
        if (diagnoseTidl(run))
            return 0;
        // If the runtime reports neither an error nor its offloaded nodes, at least one is taken as offloaded.
        return offloadOf(run).value_or(TidlOffload{.offloadedNodes = 1}).offloadedNodes;
    }

    void describe(Result& result, const Run& /*run*/) const override
    {
        if (result.placement == Placement::Npu)
            result.npu = c7xSpec(state.board ? state.board->chip : nullptr);
    }

    std::string addFailures(Result& result, const Run& run) const override
    {
        // TI's own words say more than the crash or the status that follows them.
        const auto problem = diagnoseTidl(run);
        if (!problem)
            return AcceleratorRecord::addFailures(result, run);
        result.findings.push_back(findingOf(*problem, Severity::Error));
        return "the C7x did not run the model";
    }

    std::string whyMissing(std::string_view name, const Run& run) const override
    {
        if (name == metric::npuTotalCycles)
            return run.source == RunSource::Board ? "the layers pass gave no result" : "";
        if (name == metric::macCount)
            return "it takes the layers pass and the artifacts' netLog.txt";
        if (name == metric::layerCycleSum)
            return "the NPU's layers were not traced";
        return "a C7x has no such counter";
    }

    void addMeasurements(Result& result, const Run& run) const override
    {
        if (!state.artifacts) {
            AcceleratorRecord::addMeasurements(result, run);
            return;
        }
        const auto subgraphs = profileSubgraphs(result, run);
        addTidlMetrics(result, run, subgraphs);
        addDerivedMetrics(result);
        addTidlLayers(result, run, subgraphs);
        addTidlSourceModel(result, state.artifacts->subgraphs());
    }

    void addCaveats(Result& result, const Run& run) const override
    {
        if (!state.artifacts)
            return;
        addC7xClockCaveat(result, run);
        const bool hasEnded = run.source == RunSource::Board && result.status != RunStatus::Running;
        if (hasEnded && result.headlineTime() && !offloadOf(run) && result.layers.empty())
            result.findings.push_back({finding::npuUnchecked, Severity::Warning,
                                       "The runtime did not say what it offloaded, so it could not be confirmed that "
                                       "the C7x did the work. Run the model again with the layers pass."});
    }

    void conclude(Result& result, const Run& /*run*/) const override
    {
        if (state.board || state.artifacts)
            result.customarySummary = procedureSummary(result);
    }
};

} // namespace

std::unique_ptr<AcceleratorRecord> makeTidlRecord()
{
    return std::make_unique<TidlRecord>();
}

const TidlState& tidlState(const Run& run)
{
    return ownState<TidlRecord>(run);
}

TidlState& claimTidlState(Run& run)
{
    return claimState<TidlRecord>(run);
}

} // namespace npuscope
