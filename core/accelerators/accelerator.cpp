#include "core/accelerators/accelerator.h"

#include "core/analysis/model/diagnosis.h"
#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/nodes.h"
#include "core/analysis/model/utilization.h"
#include "core/readers/importer.h"
#include "core/run/counter_set.h"

namespace npuscope {

void RecordDeleter::operator()(AcceleratorRecord* record) const
{
    std::default_delete<AcceleratorRecord>()(record);
}

void AcceleratorRecord::fold(Run& /*run*/, const Event& /*event*/) { }

void AcceleratorRecord::checkSuppliedFacts(const SuppliedFacts& /*supplied*/) const { }

int AcceleratorRecord::delegatedNodes(const Run& run) const
{
    int count = 0;
    for (const auto& node : timeNodes(run).nodes) {
        if (node.layer.placement == Placement::Npu)
            count += static_cast<int>(node.operators.size());
    }
    return count;
}

void AcceleratorRecord::describe(Result& result, const Run& run) const
{
    if (result.placement == Placement::Npu && run.board.npu)
        result.npu = *run.board.npu;
}

std::string AcceleratorRecord::addFailures(Result& result, const Run& run) const
{
    for (const auto& pass : run.passes) {
        if (const auto problem = diagnose(pass); problem && !result.finding(problem->code))
            result.findings.push_back(findingOf(*problem, Severity::Error));
    }
    return {};
}

double AcceleratorRecord::shortestSoundTime(const Run& /*run*/) const
{
    return 0;
}

std::string AcceleratorRecord::whyMissing(std::string_view /*metric*/, const Run& /*run*/) const
{
    return {};
}

void AcceleratorRecord::addKnownMetrics(Result& /*result*/, const Run& /*run*/) const { }

void AcceleratorRecord::addMeasurements(Result& result, const Run& run) const
{
    addDerivedMetrics(result);
    addLayers(result, run, {});
}

void AcceleratorRecord::addCaveats(Result& /*result*/, const Run& /*run*/) const { }

void AcceleratorRecord::conclude(Result& /*result*/, const Run& /*run*/) const { }

const AcceleratorRecord& recordOf(const Run& run)
{
    static const AcceleratorRecord defaults;
    return run.accelerator ? *run.accelerator : defaults;
}

std::vector<Importer> AcceleratorFamily::importers() const
{
    return {};
}

std::optional<Problem> findIncompatibility(const ModelInfo& model)
{
    for (const auto* family : acceleratorFamilies()) {
        if (auto problem = family->findIncompatibility(model))
            return problem;
    }
    return std::nullopt;
}

const CounterSet& selectableCounters()
{
    for (const auto* family : acceleratorFamilies()) {
        if (const auto* counters = family->counters())
            return *counters;
    }
    throw std::logic_error("No accelerator has counters.");
}

} // namespace npuscope
