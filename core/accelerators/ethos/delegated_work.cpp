#include "core/accelerators/ethos/delegated_work.h"

#include "core/accelerators/ethos/state.h"
#include "core/analysis/model/nodes.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace npuscope {
namespace {

/// For each of the delegate's nodes, in order of execution, the operators that it replaced.
using DelegateNodes = std::vector<std::vector<int>>;

DelegateNodes nodesAsTimed(const Run& run)
{
    DelegateNodes nodes;
    for (auto& node : timeNodes(run).nodes) {
        if (node.layer.placement == Placement::Npu)
            nodes.push_back(std::move(node.operators));
    }
    return nodes;
}

/// Takes every operator but the conversions from and to float. That is a guess, which the delegate's counts must bear
/// out.
DelegateNodes nodesByElimination(const ModelInfo& model)
{
    DelegateNodes nodes;
    bool followsTaken = false;
    for (int index = 0; std::cmp_less(index, model.nodes.size()); ++index) {
        const bool isTaken = !model.nodes[static_cast<std::size_t>(index)].type.ends_with("QUANTIZE");
        if (isTaken && !followsTaken)
            nodes.emplace_back();
        if (isTaken)
            nodes.back().push_back(index);
        followsTaken = isTaken;
    }
    return nodes;
}

bool agreesWith(const DelegateNodes& nodes, const Delegation& delegation)
{
    std::size_t operators = 0;
    for (const auto& node : nodes)
        operators += node.size();
    return std::cmp_equal(nodes.size(), delegation.partitions) && std::cmp_equal(operators, delegation.delegatedNodes);
}

/// A node prints a reading for each `ethos-u` operator in it, or one for all that it compiled. It never has both kinds.
std::vector<NpuJob> jobsOf(const DelegateNodes& nodes, const ModelInfo& model)
{
    std::vector<NpuJob> jobs;
    for (const auto& operators : nodes) {
        std::size_t fromFile = 0;
        for (std::size_t index = 0; index < model.partitions.size(); ++index) {
            if (const int node = model.partitions[index].node; std::ranges::count(operators, node) > 0) {
                jobs.push_back({index, {node}});
                ++fromFile;
            }
        }
        if (fromFile == 0 && !operators.empty())
            jobs.push_back({std::nullopt, operators});
        else if (fromFile != operators.size())
            return {};
    }
    return jobs;
}

std::string describeOperators(const DelegatedWork& work, const ModelInfo& model)
{
    std::vector<std::string> types;
    for (const int node : work.compiledByDelegate()) {
        if (const auto& type = model.nodes[static_cast<std::size_t>(node)].type; std::ranges::count(types, type) == 0)
            types.push_back(type);
    }
    const auto counted = formatCounted(static_cast<std::size_t>(work.extraOperators), "operator");
    return types.empty() ? counted : fmt::format("{} ({})", counted, joined(types, ", "));
}

} // namespace

std::vector<int> DelegatedWork::compiledByDelegate() const
{
    std::vector<int> operators;
    for (const auto& job : jobs) {
        if (!job.partition)
            operators.insert(operators.end(), job.operators.begin(), job.operators.end());
    }
    return operators;
}

DelegatedWork delegatedWorkOf(const Run& run)
{
    return run.model && run.model->isCompiled() ? delegatedWorkOf(run, *run.model) : DelegatedWork{};
}

DelegatedWork delegatedWorkOf(const Run& run, const ModelInfo& model)
{
    DelegatedWork work;
    const auto delegation = ethosState(run).delegation.value_or(Delegation{});
    if (std::cmp_equal(delegation.nodes, model.nodes.size()))
        work.extraOperators = std::max(0, delegation.delegatedNodes - static_cast<int>(model.partitions.size()));
    if (work.extraOperators == 0) {
        for (std::size_t index = 0; index < model.partitions.size(); ++index)
            work.jobs.push_back({index, {model.partitions[index].node}});
        return work;
    }
    for (const auto& nodes : {nodesAsTimed(run), nodesByElimination(model)}) {
        if (work.jobs.empty() && agreesWith(nodes, delegation))
            work.jobs = jobsOf(nodes, model);
    }
    return work;
}

void compareDelegationWithFile(Result& result, const Run& run)
{
    const auto& delegation = ethosState(run).delegation;
    if (!delegation || !run.model || !run.model->isCompiled() || run.model->nodes.empty())
        return;
    const auto& model = *run.model;
    if (const auto work = delegatedWorkOf(run); work.extraOperators > 0) {
        result.findings.push_back(
            {finding::delegateCompiled, Severity::Warning,
             fmt::format(
                 "Vela left {} to the CPU that the delegate compiled itself and ran on the NPU. The counts include "
                 "that work and the file does not, so MACs and the estimate are withheld{}. Compile the "
                 "original model with the board's own Vela.",
                 describeOperators(work, model),
                 work.jobs.empty() ? ", and so are layers, since only the nodes pass tells which work is which" : "")});
    } else if (std::cmp_not_equal(delegation->nodes, model.nodes.size())
               || std::cmp_not_equal(delegation->delegatedNodes, model.partitions.size())) {
        result.findings.push_back(
            {finding::delegationDiffers, Severity::Warning,
             fmt::format("The delegate took {} of {} operators, but {} has {} of {} for the NPU, so MACs and the "
                         "estimate are withheld. Check that this is the model that ran.",
                         delegation->delegatedNodes, delegation->nodes, model.fileName, model.partitions.size(),
                         model.nodes.size())});
    } else {
        return;
    }
    for (const auto name : {metric::macCount, metric::totalCycles})
        result.metrics.set(name, Value::unavailable("the NPU ran other work than the file holds for it"));
}

} // namespace npuscope
