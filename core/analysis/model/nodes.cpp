#include "core/analysis/model/nodes.h"

#include "core/analysis/model/latency.h"
#include "core/analysis/result.h"
#include "core/analysis/statistics.h"
#include "core/run/delegates.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

/// The runtime does not say which operators a delegate's node replaced. They are those that it never reported and
/// whose inputs are ready by then.
std::vector<int> takeReadyOperators(const ModelInfo& model, std::set<int>& unreported, std::set<int>& finished)
{
    std::vector<int> taken;
    for (const int index : unreported) {
        if (std::ranges::all_of(model.nodes[index].producers,
                                [&](int producer) { return finished.contains(producer); })) {
            taken.push_back(index);
            finished.insert(index);
        }
    }
    std::erase_if(unreported, [&](int index) { return finished.contains(index); });
    return taken;
}

/// The runtime's name for a delegate's node says less than the type of the compiled operators in it.
std::string typeOfPartition(const ModelInfo& model, const NodeTotal& node)
{
    const int compiled = model.isCompiled() ? model.partitions.front().node : -1;
    return compiled >= 0 && std::cmp_less(compiled, model.nodes.size()) ? model.nodes[compiled].type : node.name;
}

/// A board's own delegate drives its NPU, and so does any that takes a compiled model. Others go by their names.
Placement placementOfPartitions(const Run& run)
{
    const auto& delegate = run.runtime.delegate;
    if (delegate.empty() || delegate == run.board.delegate || run.model->isCompiled())
        return Placement::Npu;
    return placementOfDelegate(delegate);
}

std::string nameOfPartition(Placement placement, std::size_t number)
{
    return fmt::format("{} partition {}", placement == Placement::Delegate ? "Delegate" : placementName(placement),
                       number);
}

TimedNodes profiledNodes(const NodeProfile& profile)
{
    TimedNodes timed{.total = Value::measured(mean(profile.runMilliseconds))};
    for (const auto& node : profile.nodes) {
        Layer layer{.name = node.name,
                    .type = node.type,
                    .detail = describeShape(node.outputShape),
                    .placement = placementOfDelegate(node.provider)};
        layer.metrics.set(metric::time, Value::measured(node.milliseconds));
        timed.nodes.push_back({std::move(layer)});
    }
    return timed;
}

} // namespace

TimedNodes timeNodes(const Run& run)
{
    for (const auto& pass : run.passes) {
        if (!pass.profile.nodes.empty())
            return profiledNodes(pass.profile);
    }
    const auto pass =
        std::ranges::find_if(run.passes, [](const Pass& candidate) { return candidate.nodeInferences > 0; });
    if (pass == run.passes.end() || !run.model)
        return {};
    const auto& model = *run.model;
    const double perInference = 1 / nanosecondsPerMillisecond / static_cast<double>(pass->nodeInferences);

    std::set<int> unreported;
    for (std::size_t index = 0; index < model.nodes.size(); ++index)
        unreported.insert(static_cast<int>(index));
    for (const auto& node : pass->nodes)
        unreported.erase(node.index);

    TimedNodes timed{.total = Value::measured(pass->nodeWallNanoseconds * perInference)};
    std::set<int> finished;
    std::size_t partitions = 0;
    for (const auto& node : pass->nodes) {
        auto& [layer, operators] = timed.nodes.emplace_back();
        layer.metrics.set(metric::time, Value::measured(node.nanoseconds * perInference));
        // A delegate's node is known by its index, past the file's last operator; its name varies.
        if (node.index >= 0 && std::cmp_less(node.index, model.nodes.size())) {
            const auto& info = model.nodes[node.index];
            layer.name = info.name.empty() ? info.type : info.name;
            layer.type = info.type;
            layer.detail = describeShape(info.outputShape);
            operators = {node.index};
            finished.insert(node.index);
        } else {
            operators = takeReadyOperators(model, unreported, finished);
            layer.placement = placementOfPartitions(run);
            layer.name = nameOfPartition(layer.placement, ++partitions);
            layer.type = typeOfPartition(model, node);
            layer.detail = operators.size() > 1 ? formatCounted(operators.size(), "operator") : "";
        }
        layer.operators = operators;
    }
    return timed;
}

} // namespace npuscope
