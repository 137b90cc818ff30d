#include "core/analysis/model/layer_tree.h"

#include "core/accelerators/accelerator.h"
#include "core/analysis/model/layer_builder.h"
#include "core/analysis/model/nodes.h"
#include "core/analysis/model/operator_kinds.h"
#include "core/analysis/model/suspected_failures.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

using Level = Layer::Level;

/// Builds model > node > layer > operation.
class Tree : public LayerBuilder {
public:
    explicit Tree(Result& result)
        : LayerBuilder(result)
        , m_result(result)
        , m_layers(result.layers)
    {
    }

    /// Adds the partitions' layers under `node`, and returns all their cycles.
    Value open(int node, const std::vector<const OpenedPartition*>& partitions)
    {
        Value cycles = Value::zero();
        Value setUp = Value::zero();
        int sequenceBase = 0;
        for (const auto* partition : partitions) {
            int sequenceEnd = sequenceBase;
            for (const auto& [layer, operations] : partition->layers) {
                const int parent = add(layer, Level::Layer, node);
                cycles = cycles + layer.metrics[metric::opCycles];
                for (auto operation : operations) {
                    operation.sequence += sequenceBase;
                    sequenceEnd = std::max(sequenceEnd, operation.sequence + 1);
                    add(std::move(operation), Level::Operation, parent);
                }
            }
            sequenceBase = sequenceEnd;
            setUp = setUp + partition->setUpCycles;
        }
        m_layerCycles = m_layerCycles + cycles;
        m_result.metrics.set(metric::layerCycleSum, m_layerCycles);
        if (setUp.orZero() != 0)
            addRemainder(node, "on the NPU", metric::opCycles, setUp);
        m_layers[node].metrics.set(metric::opCycles, cycles + setUp);
        return cycles + setUp;
    }

    /// The nodes that the runtime timed, with the NPU's opened where there are layers for them.
    void addTimedNodes(const TimedNodes& timed, const ModelInfo& model, const std::vector<OpenedPartition>& partitions)
    {
        auto rest = timed.total;
        for (const auto& [layer, operators] : timed.nodes) {
            rest = rest - layer.metrics[metric::time];
            const int node = add(layer, Level::Node, 0);
            std::vector<const OpenedPartition*> inside;
            for (std::size_t index = 0; index < partitions.size(); ++index) {
                const int byPosition = index < model.partitions.size() ? model.partitions[index].node : -1;
                if (std::ranges::count(operators, partitions[index].node.value_or(byPosition)) > 0)
                    inside.push_back(&partitions[index]);
            }
            if (inside.empty())
                continue;
            const auto onHost = layer.metrics[metric::time] - open(node, inside) * millisecondsPerCycle();
            addRemainder(node, "driver, copies", metric::time, onHost);
            if (onHost.orZero() < 0) {
                m_result.findings.push_back(
                    {finding::layersExceedNode, Severity::Warning,
                     fmt::format("The traced layers of {} take {} ms longer than the node did in its own pass. Tracing "
                                 "slowed the NPU, or its clock is faster than thought.",
                                 layer.name, formatBrief(-*onHost))});
            }
        }
        // On a board every node is timed, so the rest is the interpreter's. A file may have lost some of its nodes.
        if (m_result.source == RunSource::Board)
            addRemainder(0, "interpreter", metric::time, rest);
        else
            addGap(0, "interpreter", metric::time, rest);
        m_layers[0].metrics.set(metric::time, timed.total);
        m_result.metrics.set(metric::nodePassTime, timed.total);
        m_result.metrics.set(metric::unattributedTime, rest);
    }

    /// Where no runtime timed the nodes, the model is its NPU partitions alone.
    void addNpuAlone(const std::vector<OpenedPartition>& partitions)
    {
        Value cycles = Value::zero();
        for (std::size_t index = 0; index < partitions.size(); ++index) {
            const int node = add({.name = "NPU partition " + std::to_string(index + 1),
                                  .type = m_result.npu.nodeType,
                                  .placement = Placement::Npu},
                                 Level::Node, 0);
            const auto own = open(node, {&partitions[index]});
            m_layers[node].metrics.set(metric::time, own * millisecondsPerCycle());
            cycles = cycles + own;
        }
        // A total from another source, such as a simulator's beside a compiler's layers, is not these layers' whole.
        const auto total = m_result.metrics[metric::npuTotalCycles];
        if (total && cycles && total.origin() == cycles.origin() && std::abs(*total - *cycles) >= 0.5) {
            addGap(0, "on the NPU", metric::opCycles, total - cycles);
            cycles = total;
        }
        m_layers[0].detail = "its time on the NPU alone";
        m_layers[0].metrics.set(metric::opCycles, cycles);
        m_layers[0].metrics.set(metric::time, cycles * millisecondsPerCycle());
    }

private:
    Result& m_result;
    std::vector<Layer>& m_layers;

    Value m_layerCycles = Value::zero();
};

/// Another tool's layers.
std::vector<OpenedPartition> givenPartitions(const Run& run)
{
    OpenedPartition partition;
    for (const auto& layer : run.givenLayers) {
        if (layer.metrics[metric::opCycles])
            partition.layers.push_back({layer});
    }
    return partition.layers.empty() ? std::vector<OpenedPartition>{} : std::vector{partition};
}

} // namespace

void addLayers(Result& result, const Run& run, std::vector<OpenedPartition> partitions)
{
    if (partitions.empty())
        partitions = givenPartitions(run);
    // The nodes' times are sums over their pass, from which a suspected failure cannot be taken out.
    const double shortestSoundTime = recordOf(run).shortestSoundTime(run);
    const bool areNodesSound = std::ranges::none_of(run.passes, [&](const Pass& pass) {
        return pass.kind == PassKind::Nodes && countSuspects(pass, shortestSoundTime) > 0;
    });
    const auto timed = areNodesSound ? timeNodes(run) : TimedNodes{};
    if (timed.nodes.empty() && partitions.empty())
        return;

    Tree tree(result);
    if (timed.nodes.empty())
        tree.addNpuAlone(partitions);
    else
        tree.addTimedNodes(timed, run.model ? *run.model : ModelInfo{}, partitions);
    tree.addShares();
}

MetricName sizeMetric(const std::vector<Layer>& layers)
{
    return layers.empty() || layers[0].metrics[metric::time] ? metric::time : metric::opCycles;
}

std::vector<std::size_t> leafLayers(const std::vector<Layer>& layers)
{
    std::vector<bool> isOpened(layers.size());
    for (const auto& layer : layers) {
        if (layer.level == Level::Layer)
            isOpened[layer.parent] = true;
    }
    std::vector<std::size_t> leaves;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const auto level = layers[index].level;
        if (level == Level::Layer || (level == Level::Node && !isOpened[index]))
            leaves.push_back(index);
    }
    return leaves;
}

bool isWholePartition(const Layer& layer)
{
    return layer.level == Level::Node && layer.placement != Placement::Cpu
        && kindOfOperator(layer.type) == OperatorKind::Other;
}

bool isAddedByCompiler(const Layer& layer)
{
    return layer.name.starts_with(layer.type + " added by ");
}

bool hasOperatorType(const Layer& layer)
{
    if (isWholePartition(layer) && layer.metrics[metric::share].orZero() == 0)
        return false;
    return layer.level != Level::Remainder && (!layer.type.empty() || layer.operators.size() == 1);
}

void addAmounts(Metrics& sums, const Metrics& part)
{
    for (const auto name : {metric::time, metric::share, metric::opCycles, metric::macCount}) {
        if (part[name])
            sums.set(name, sums[name] ? sums[name] + part[name] : part[name]);
    }
}

std::vector<std::size_t> rankedParts(const std::vector<Layer>& layers)
{
    auto indexes = leafLayers(layers);
    for (std::size_t index = 0; index < layers.size(); ++index) {
        if (layers[index].level == Level::Remainder)
            indexes.push_back(index);
    }
    std::ranges::stable_sort(indexes, std::greater(),
                             [&](std::size_t index) { return layers[index].metrics[metric::share].orZero(); });
    return indexes;
}

} // namespace npuscope
