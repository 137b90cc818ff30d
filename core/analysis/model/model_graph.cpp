#include "core/analysis/model/model_graph.h"

#include "core/analysis/model/layer_links.h"
#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/operator_kinds.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

/// Why the result can have no graph; empty if it can.
std::string whyNoGraph(const Result& result)
{
    const auto* model = result.sourceModel.get();
    if (!result.isOfModel())
        return "This run is not of one model. Select a model to see its graph.";
    if (!model || (model->nodes.empty() && !model->hasStructure))
        return "This result does not hold its model's operators. Measure or estimate the model file to see its graph.";
    if (model->nodes.empty())
        return "The model has no operators: its outputs are its inputs or constants.";
    if (model->nodes.size() > mostGraphNodes)
        return fmt::format(
            "The model has {}, and a graph is drawn for up to {}. The flame chart and the tables have them all.",
            formatCounted(model->nodes.size(), "operator"), formatNumber(mostGraphNodes));
    if (!model->hasStructure && model->format == ModelFormat::Onnx)
        return "This run is from before npuscope kept how an ONNX model's operators are connected. Run the model again "
               "to see its graph.";
    return {};
}

class GraphBuilder {
public:
    explicit GraphBuilder(const Result& result)
        : m_result(result)
        , m_model(*result.sourceModel)
        , m_consumers(m_model.nodes.size())
    {
        graph.model = result.sourceModel;
        graph.nodes.reserve(m_model.nodes.size());
        for (int index = 0; index < std::ssize(m_model.nodes); ++index)
            graph.nodes.push_back({.label = nodeLabel(m_model, index)});
        for (const auto& tensor : m_model.inputs)
            graph.inputs.push_back({tensor});
        for (const auto& tensor : m_model.outputs)
            graph.outputs.push_back({tensor});
    }

    ModelGraph graph;

    void addEdges()
    {
        for (int index = 0; index < std::ssize(m_model.nodes); ++index) {
            const auto& node = m_model.nodes[index];
            bool isDamaged = node.hasDanglingInput;
            std::set<int> producers;
            for (const auto& input : inputsOf(node)) {
                if (input.node >= 0 && input.node < index) {
                    if (producers.insert(input.node).second) {
                        graph.edges.push_back({input.node, index, input.shape});
                        m_consumers[input.node].push_back(index);
                    }
                } else {
                    isDamaged |= !addToPort(graph.inputs, input.modelInput, index);
                }
            }
            for (const int output : node.modelOutputs)
                addToPort(graph.outputs, output, index);
            if (isDamaged)
                m_damaged.push_back(index);
        }
    }

    void addTimes()
    {
        const auto& layers = m_result.layers;
        if (layers.empty())
            return;
        graph.whole = layers[0].metrics;
        for (const auto name : {sizeMetric(layers), metric::share})
            graph.remainder.set(name, {0, graph.whole[name].origin()});
        for (const auto index : rankedParts(layers)) {
            const auto& layer = layers[index];
            if (layer.operators.size() == 1 && !isWholePartition(layer)) {
                addTime(graph.nodes[layer.operators[0]], static_cast<int>(index));
                continue;
            }
            graph.remainders.push_back(static_cast<int>(index));
            addAmounts(graph.remainder, layer.metrics);
            for (const int node : layer.operators)
                graph.nodes[node].note = isWholePartition(layer) ? "Only its partition was timed, as a whole."
                                                                 : "It is too short for the trace to resolve.";
        }
    }

    /// What was timed as one is one partition, however many the compiled model has.
    void addPartitions()
    {
        const auto& layers = m_result.layers;
        std::vector<int> layerOfNode(graph.nodes.size(), -1);
        for (int index = 0; index < std::ssize(layers); ++index) {
            const auto& layer = layers[index];
            const int whole = layer.level == Layer::Level::Layer ? layer.parent : index;
            for (const int node : isWholePartition(layers[whole]) ? layer.operators : std::vector<int>{})
                layerOfNode[node] = whole;
        }
        std::map<int, int> layerOfCompiled;
        for (int node = 0; node < std::ssize(graph.nodes); ++node) {
            if (compiledPartitionOf(node) >= 0 && layerOfNode[node] >= 0)
                layerOfCompiled.emplace(compiledPartitionOf(node), layerOfNode[node]);
        }
        for (int node = 0; node < std::ssize(graph.nodes); ++node) {
            const int compiled = compiledPartitionOf(node);
            if (layerOfNode[node] < 0 && layerOfCompiled.contains(compiled))
                layerOfNode[node] = layerOfCompiled[compiled];
            if (layerOfNode[node] >= 0 || compiled >= 0)
                placeIn(node, layerOfNode[node], compiled);
        }
    }

    void explainUntimedNodes()
    {
        if (std::ranges::none_of(graph.nodes, [](const GraphNode& node) { return node.layer >= 0; }))
            return;
        for (int index = 0; index < std::ssize(graph.nodes); ++index) {
            if (isUnexplained(index))
                fuse(index, carrierBefore(index));
        }
        for (auto index = static_cast<int>(graph.nodes.size()); index-- > 0;) {
            if (isUnexplained(index))
                fuse(index, carrierAfter(index));
        }
        for (int index = 0; index < std::ssize(graph.nodes); ++index) {
            if (isUnexplained(index))
                graph.nodes[index].note = whyUntimed(graph.nodes[index]);
        }
    }

    void addReasons()
    {
        NodeFinder finder(m_result.cpuOperators.empty() ? nullptr : &m_model);
        for (const auto& op : m_result.cpuOperators) {
            const int node = finder.take({.name = op.name, .type = op.type});
            if (node >= 0 && !op.reasons.empty() && graph.nodes[node].placement == Placement::Cpu)
                graph.nodes[node].note = joined(op.reasons, ". ");
        }
    }

    void addGaps()
    {
        auto& gaps = graph.gaps;
        if (!m_model.provenance.empty())
            gaps.push_back(m_model.provenance);
        if (!m_model.hasStructure)
            gaps.emplace_back("This run is from before npuscope kept kernels, strides, weights and where inputs and "
                              "outputs attach. Run the model again to get them.");
        if (!m_damaged.empty())
            gaps.push_back(
                fmt::format("The file is damaged: {}{} reads a tensor that nothing before it writes.",
                            graph.nodes[m_damaged[0]].label,
                            m_damaged.size() > 1 ? fmt::format(", like {} more,", m_damaged.size() - 1) : ""));
        const auto caller =
            std::ranges::find_if(m_model.nodes, [](const NodeInfo& node) { return node.calledOperators > 0; });
        if (caller != m_model.nodes.end())
            gaps.push_back(fmt::format("A {} stands for the {} that it calls, which are not drawn.", caller->type,
                                       formatCounted(static_cast<std::size_t>(caller->calledOperators), "operator")));
        else if (m_model.otherSubgraphs > 0)
            gaps.push_back(
                fmt::format("This is {} alone. The file has {}.",
                            m_model.signature.empty() ? "the main subgraph" : "the signature " + m_model.signature,
                            formatCounted(static_cast<std::size_t>(m_model.otherSubgraphs), "other subgraph")));
    }

private:
    std::vector<NodeInput> inputsOf(const NodeInfo& node) const
    {
        if (m_model.hasStructure)
            return node.inputs;
        std::vector<NodeInput> inputs;
        for (const int producer : node.producers) {
            const bool isThere = producer >= 0 && producer < std::ssize(m_model.nodes);
            inputs.push_back(
                {.node = producer, .shape = isThere ? m_model.nodes[producer].outputShape : std::vector<int>{}});
        }
        return inputs;
    }

    static bool addToPort(std::vector<GraphPort>& ports, int port, int node)
    {
        if (port < 0 || port >= std::ssize(ports))
            return false;
        if (auto& nodes = ports[port].nodes; nodes.empty() || nodes.back() != node)
            nodes.push_back(node);
        return true;
    }

    /// Parts come heaviest first, so a node that has several keeps the heaviest one's other figures.
    void addTime(GraphNode& node, int index) const
    {
        const auto& layer = m_result.layers[index];
        if (node.layer >= 0) {
            addAmounts(node.metrics, layer.metrics);
            return;
        }
        node.label = layer.label;
        node.placement = layer.placement;
        node.layer = index;
        node.limit = layer.limit;
        for (const auto& metric : layer.metrics) {
            if (metric.name != metric::cumulativeShare)
                node.metrics.set(metric);
        }
    }

    int compiledPartitionOf(int node) const
    {
        const auto found = std::ranges::find(m_model.partitions, node, &NpuPartition::node);
        return found == m_model.partitions.end() ? m_model.nodes[node].partition
                                                 : static_cast<int>(found - m_model.partitions.begin());
    }

    void placeIn(int node, int layer, int compiled)
    {
        const auto key = layer >= 0 ? std::pair(true, layer) : std::pair(false, compiled);
        const auto [entry, isNew] = m_partitions.emplace(key, static_cast<int>(graph.partitions.size()));
        if (isNew && layer >= 0) {
            const auto& whole = m_result.layers[layer];
            graph.partitions.push_back({whole.label, whole.placement, layer, whole.metrics});
        } else if (isNew) {
            graph.partitions.push_back({fmt::format("NPU partition {}", compiled + 1)});
        }
        graph.nodes[node].partition = entry->second;
        graph.nodes[node].placement = graph.partitions[entry->second].placement;
    }

    bool isUnexplained(int index) const
    {
        const auto& node = graph.nodes[index];
        return node.layer < 0 && node.fusedInto < 0 && node.note.empty();
    }

    /// The node that has the time of `neighbour`, if that runs where `index` does.
    int carrierAt(int neighbour, int index) const
    {
        const auto& node = graph.nodes[neighbour];
        if (node.partition != graph.nodes[index].partition)
            return -1;
        return node.layer >= 0 ? neighbour : node.fusedInto;
    }

    /// An activation, a bias or a scale is applied as its producer writes its output.
    int carrierBefore(int index) const
    {
        const auto& node = m_model.nodes[index];
        const auto kind = kindOfOperator(node.type);
        if (kind != OperatorKind::Activation && kind != OperatorKind::Elementwise && node.type != "QUANTIZE")
            return -1;
        int carrier = -1;
        for (const int producer : node.producers) {
            if (producer >= 0 && producer < index && m_consumers[producer].size() == 1)
                carrier = std::max(carrier, carrierAt(producer, index));
        }
        return carrier;
    }

    /// A window pads as it reads, and a compiler may name a fused pair after its second operator.
    int carrierAfter(int index) const
    {
        const auto& node = m_model.nodes[index];
        const bool computes = kindOfOperator(node.type) < OperatorKind::Movement;
        if (m_consumers[index].size() != 1 || node.inputs.empty() || (!computes && lowered(node.type) != "pad"))
            return -1;
        return carrierAt(m_consumers[index][0], index);
    }

    void fuse(int index, int carrier)
    {
        if (carrier < 0)
            return;
        graph.nodes[index].fusedInto = carrier;
        graph.nodes[index].note =
            fmt::format("It runs as one with {}, which has the time of both.", graph.nodes[carrier].label);
    }

    std::string whyUntimed(const GraphNode& node) const
    {
        if (node.placement != Placement::Cpu)
            return "It takes no operation of its own: the compiler removed it, or folded it into its neighbours.";
        if (m_result.source == RunSource::Estimate)
            return "The compiler's estimate leaves out what runs on the CPU.";
        const bool areCpuNodesTimed = std::ranges::any_of(m_result.layers, [](const Layer& layer) {
            return layer.level == Layer::Level::Node && layer.placement == Placement::Cpu;
        });
        return areCpuNodesTimed ? "The runtime removed it, or folded it into its neighbours."
                                : "The CPU's operators were not timed in this run.";
    }

    const Result& m_result;
    const ModelInfo& m_model;
    std::vector<std::vector<int>> m_consumers;
    std::vector<int> m_damaged;
    /// By whether it was timed, and then its layer or else its number in the compiled model.
    std::map<std::pair<bool, int>, int> m_partitions;
};

} // namespace

ModelGraph graphOf(const Result& result)
{
    if (auto reason = whyNoGraph(result); !reason.empty())
        return {.gaps = {std::move(reason)}};
    GraphBuilder builder(result);
    builder.addEdges();
    builder.addTimes();
    builder.addPartitions();
    builder.explainUntimedNodes();
    builder.addReasons();
    builder.addGaps();
    return std::move(builder.graph);
}

} // namespace npuscope
