#include "core/accelerators/ethos/source_model.h"

#include "core/accelerators/ethos/state.h"
#include "core/accelerators/ethos/stream_graph.h"
#include "core/analysis/model/layer_links.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// The partition of each of the original's operators that has commands or an estimate of its own.
std::map<int, int> mappedPartitions(const LayerMap& map)
{
    std::map<int, int> partitions;
    const auto place = [&](std::size_t layer, std::size_t partition) {
        for (const int index : map.layers[layer].operators)
            partitions.emplace(index, static_cast<int>(partition));
    };
    for (std::size_t partition = 0; partition < map.operations.size(); ++partition) {
        for (const auto layer : map.operations[partition])
            place(layer, partition);
    }
    for (const auto& row : map.rows)
        place(row.layer, row.partition);
    return partitions;
}

/// What the compiled model does not list is on the NPU: where the map says, or else in the first partition that could
/// have its inputs.
ModelInfo placedOriginal(ModelInfo original, const ModelInfo& compiled, const std::optional<LayerMap>& map)
{
    const auto namesakes = namesakesIn(original, compiled);
    std::map<int, int> nextPartitionAfterCpu;
    for (int index = 0, passed = 0; index < std::ssize(compiled.nodes); ++index) {
        if (compiled.runsOnNpu(index))
            ++passed;
        else if (namesakes[index] >= 0)
            nextPartitionAfterCpu[namesakes[index]] = passed;
    }
    const auto mapped = map ? mappedPartitions(*map) : std::map<int, int>{};
    const int last = static_cast<int>(compiled.partitions.size()) - 1;
    std::vector<int> earliestForReaders(original.nodes.size());
    for (int index = 0; index < std::ssize(original.nodes); ++index) {
        auto& node = original.nodes[index];
        if (nextPartitionAfterCpu.contains(index)) {
            earliestForReaders[index] = nextPartitionAfterCpu[index];
            continue;
        }
        int earliest = 0;
        for (const int producer : node.producers) {
            if (producer >= 0 && producer < index)
                earliest = std::max(earliest, earliestForReaders[producer]);
        }
        node.partition = mapped.contains(index) ? mapped.at(index) : std::min(earliest, last);
        earliestForReaders[index] = node.partition;
    }
    return original;
}

/// Builds a model whose nodes are the compiled one's CPU operators and the kernels of its streams. Where a debug
/// database ties kernels to a layer, they are one node. Nodes have the names that their layers get.
class StreamModel {
public:
    StreamModel(const ModelInfo& compiled, const NpuProgram& program)
        : m_program(program)
    {
        model = {.fileName = compiled.fileName,
                 .inputs = compiled.inputs,
                 .outputs = compiled.outputs,
                 .hasStructure = true,
                 .otherSubgraphs = compiled.otherSubgraphs,
                 .provenance = "These are the compiled model's NPU operations, linked by the memory that they read and "
                               "write. Give the original model to see its own operators."};
        for (int index = 0; index < std::ssize(compiled.nodes); ++index) {
            auto node = withInputsMoved(compiled.nodes[index]);
            const auto found = std::ranges::find(compiled.partitions, index, &NpuPartition::node);
            const auto partition = static_cast<std::size_t>(found - compiled.partitions.begin());
            if (found != compiled.partitions.end() && !program.streams[partition].kernels().empty()) {
                m_writers.push_back(addPartition(node, partition));
                continue;
            }
            node.partition = found == compiled.partitions.end() ? -1 : static_cast<int>(partition);
            m_writers.push_back({static_cast<int>(model.nodes.size())});
            model.nodes.push_back(std::move(node));
        }
    }

    ModelInfo model;

private:
    /// Of a partition's last kernels, those that write a tensor of that size; all that may, if none does.
    std::vector<int> writersOf(const std::vector<int>& candidates, const std::vector<int>& shape) const
    {
        auto matching = candidates;
        std::erase_if(matching,
                      [&](int node) { return elementsIn(model.nodes[node].outputShape) != elementsIn(shape); });
        return matching.empty() ? candidates : matching;
    }

    NodeInfo withInputsMoved(NodeInfo node) const
    {
        auto inputs = std::exchange(node.inputs, {});
        const auto producers = std::exchange(node.producers, {});
        // An older run has the producers alone.
        for (const int producer : inputs.empty() ? producers : std::vector<int>{})
            inputs.push_back({.node = producer});
        for (const auto& input : inputs) {
            if (input.node < 0)
                node.inputs.push_back(input);
            else if (input.node < std::ssize(m_writers))
                for (const int writer : writersOf(m_writers[input.node], input.shape))
                    link(node, {.node = writer, .shape = model.nodes[writer].outputShape});
        }
        return node;
    }

    static void link(NodeInfo& node, const NodeInput& input)
    {
        if (std::ranges::any_of(node.inputs, [&](const NodeInput& other) {
                return other.node == input.node && other.modelInput == input.modelInput;
            }))
            return;
        node.inputs.push_back(input);
        if (input.node >= 0)
            node.producers.push_back(input.node);
    }

    NodeInfo nodeOf(const NpuOperation& kernel, std::size_t partition, std::size_t position) const
    {
        NodeInfo node{.type = std::string(kernel.type),
                      .name = fmt::format("{} {}", kernel.type, position + 1),
                      .outputShape = {1, kernel.height, kernel.width, kernel.depth},
                      .macs = 0,
                      .partition = static_cast<int>(partition)};
        if (kernel.kind != OperationKind::Elementwise) {
            node.kernel = {kernel.kernelHeight, kernel.kernelWidth};
            node.stride = {kernel.stride, kernel.stride};
        }
        if (const auto& map = m_program.map) {
            const auto& layer = map->layers[map->operations[partition][position]];
            node.type = layer.type;
            node.name = layer.name;
            node.number = layer.number;
            if (!layer.shape.empty())
                node.outputShape = layer.shape;
        }
        return node;
    }

    /// Returns the nodes whose output leaves the partition.
    std::vector<int> addPartition(const NodeInfo& whole, std::size_t partition)
    {
        const auto kernels = m_program.streams[partition].kernels();
        const auto links = linkKernels(m_program.streams[partition]);
        std::map<std::size_t, int> nodeOfLayer;
        std::vector<int> nodeOfKernel;
        std::vector<int> last;
        for (std::size_t position = 0; position < kernels.size(); ++position) {
            const auto layer = m_program.map ? m_program.map->operations[partition][position] : position;
            const auto [entry, isNew] = nodeOfLayer.emplace(layer, static_cast<int>(model.nodes.size()));
            if (isNew)
                model.nodes.push_back(nodeOf(kernels[position], partition, position));
            const int index = nodeOfKernel.emplace_back(entry->second);
            auto& node = model.nodes[index];
            node.macs = node.macs.value_or(0) + static_cast<double>(kernels[position].macs);
            node.weightBytes = std::max(node.weightBytes, kernels[position].bytes);
            for (const int kernel : links[position].producers) {
                if (const int producer = nodeOfKernel[kernel]; producer < index)
                    link(node, {.node = producer, .shape = model.nodes[producer].outputShape});
            }
            if (links[position].readsInput && !whole.inputs.empty())
                link(node, likelyInput(whole, kernels[position]));
            if (!links[position].isRead && std::ranges::count(last, index) == 0)
                last.push_back(index);
        }
        for (const int output : whole.modelOutputs) {
            if (output < 0 || output >= std::ssize(model.outputs))
                continue;
            for (const int writer : writersOf(last, model.outputs[output].shape))
                model.nodes[writer].modelOutputs.push_back(output);
        }
        return last;
    }

    static const NodeInput& likelyInput(const NodeInfo& whole, const NpuOperation& kernel)
    {
        const auto found = std::ranges::find_if(whole.inputs, [&](const NodeInput& input) {
            return !input.shape.empty() && input.shape.back() == kernel.inputDepth;
        });
        return found == whole.inputs.end() ? whole.inputs.front() : *found;
    }

    const NpuProgram& m_program;
    /// For each of the compiled model's nodes so far, the nodes that write its outputs.
    std::vector<std::vector<int>> m_writers;
};

} // namespace

std::shared_ptr<const ModelInfo> ethosSourceModel(const Run& run, const NpuProgram& program)
{
    const auto& original = ethosState(run).compilation.original;
    const bool isCompiled = run.model && run.model->isCompiled();
    if (original)
        return std::make_shared<ModelInfo>(isCompiled ? placedOriginal(*original, *run.model, program.map) : *original);
    std::size_t operations = 0;
    for (const auto& stream : program.streams)
        operations += stream.operations.size();
    if (!isCompiled || operations == 0 || operations > mostGraphNodes || run.model->nodes.size() > mostGraphNodes)
        return run.model;
    return std::make_shared<ModelInfo>(StreamModel(*run.model, program).model);
}

} // namespace npuscope
