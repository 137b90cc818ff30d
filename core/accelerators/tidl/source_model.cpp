#include "core/accelerators/tidl/source_model.h"

#include "core/analysis/model/layer_links.h"

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

bool hasInputs(const TidlSubgraph& subgraph)
{
    return std::ranges::any_of(subgraph.layers, [](const auto& entry) { return !entry.second.inputs.empty(); });
}

/// Subgraphs and Arm-side operators are joined by the names of the tensors between them.
class ArtifactsModel {
public:
    explicit ArtifactsModel(const Result& result)
        : m_file(result.model.get())
    {
        model = {.fileName = m_file ? m_file->fileName : "",
                 .hash = m_file ? m_file->hash : "",
                 .hasStructure = true,
                 .provenance =
                     "These are the layers of the artifacts, into which TIDL has fused the model's operators."};
    }

    ModelInfo model;

    /// Returns the nodes by layer index.
    std::map<int, int> addSubgraph(const TidlSubgraph& subgraph)
    {
        std::map<int, int> nodes;
        std::map<int, NodeInput> written;
        for (const auto& [index, layer] : subgraph.layers) {
            if (layer.isData && layer.inputs.empty()) {
                if (!layer.outputShape.empty())
                    written[index] = tensorNamed({.name = layer.name, .shape = layer.outputShape});
            } else if (!layer.isData) {
                nodes[index] = static_cast<int>(model.nodes.size());
                written[index] = {.node = nodes[index], .shape = layer.outputShape};
                model.nodes.push_back({.type = layer.type,
                                       .name = layer.name,
                                       .outputShape = layer.outputShape,
                                       .macs = layer.macs,
                                       .number = index,
                                       .partition = m_subgraphs});
            }
        }
        for (const auto& [index, layer] : subgraph.layers) {
            for (const int input : layer.inputs) {
                if (nodes.contains(index))
                    link(model.nodes[nodes[index]],
                         written.contains(input) ? std::optional(written[input]) : std::nullopt);
                else if (written.contains(input))
                    m_outputs.emplace_back(subgraph.layers.at(input).name, written[input]);
            }
        }
        ++m_subgraphs;
        return nodes;
    }

    int addArmOperator(const Layer& layer, int nodeInFile)
    {
        NodeInfo node{.type = layer.type, .name = layer.name};
        if (m_file && nodeInFile >= 0) {
            const auto& inFile = m_file->nodes[nodeInFile];
            node = inFile;
            node.inputs.clear();
            node.producers.clear();
            node.modelOutputs.clear();
            node.number = nodeInFile;
            for (const auto& input : inFile.inputs) {
                if (input.node >= 0 && input.node < std::ssize(m_file->nodes))
                    link(node, tensorNamed({.name = m_file->nodes[input.node].name, .shape = input.shape}));
                else if (input.modelInput >= 0 && input.modelInput < std::ssize(m_file->inputs))
                    link(node, tensorNamed(m_file->inputs[input.modelInput]));
            }
        }
        const int index = static_cast<int>(model.nodes.size());
        m_outputs.emplace_back(node.name, NodeInput{.node = index, .shape = node.outputShape});
        model.nodes.push_back(std::move(node));
        return index;
    }

    /// What nothing has read leaves the model.
    void finish()
    {
        for (const auto& [name, tensor] : m_outputs) {
            if (tensor.node < 0 || m_read.contains(name))
                continue;
            model.nodes[tensor.node].modelOutputs.push_back(static_cast<int>(model.outputs.size()));
            model.outputs.push_back({.name = name, .shape = tensor.shape});
        }
    }

private:
    static void link(NodeInfo& node, const std::optional<NodeInput>& input)
    {
        if (!input)
            return;
        node.inputs.push_back(*input);
        if (input->node >= 0)
            node.producers.push_back(input->node);
    }

    /// An earlier output of that name, or else an input of the model. The import tool may append to a name.
    NodeInput tensorNamed(const TensorInfo& tensor)
    {
        for (const auto& [name, written] : m_outputs) {
            if (tensor.name == name || tensor.name == name + "_original") {
                m_read.insert(name);
                return written;
            }
        }
        const auto known = std::ranges::find(model.inputs, tensor.name, &TensorInfo::name) - model.inputs.begin();
        if (known == std::ssize(model.inputs))
            model.inputs.push_back(tensor);
        return {.modelInput = static_cast<int>(known), .shape = tensor.shape};
    }

    const ModelInfo* m_file;
    int m_subgraphs = 0;
    std::vector<std::pair<std::string, NodeInput>> m_outputs;
    std::set<std::string> m_read;
};

} // namespace

void addTidlSourceModel(Result& result, const std::vector<TidlSubgraph>& subgraphs)
{
    if (subgraphs.empty() || !std::ranges::all_of(subgraphs, hasInputs))
        return;
    ArtifactsModel built(result);
    NodeFinder finder(result.model.get());
    auto waiting = subgraphs;
    std::map<int, int> nodesOfOpenSubgraph;
    for (auto& layer : result.layers) {
        if (layer.level == Layer::Level::Layer) {
            const auto node = nodesOfOpenSubgraph.find(static_cast<int>(layer.metrics[metric::layerIndex].orZero()));
            if (node != nodesOfOpenSubgraph.end())
                layer.operators = {node->second};
        } else if (layer.level == Layer::Level::Node && layer.placement == Placement::Cpu) {
            layer.operators = {built.addArmOperator(layer, finder.take(layer))};
        } else if (layer.level == Layer::Level::Node) {
            // A subgraph without a table of layers has no name, and is the next in order.
            const auto next =
                layer.detail.empty() ? waiting.begin() : std::ranges::find(waiting, layer.detail, &TidlSubgraph::name);
            nodesOfOpenSubgraph.clear();
            layer.operators.clear();
            if (next == waiting.end())
                continue;
            nodesOfOpenSubgraph = built.addSubgraph(*next);
            waiting.erase(next);
            for (const auto& entry : nodesOfOpenSubgraph)
                layer.operators.push_back(entry.second);
        }
    }
    for (const auto& subgraph : waiting)
        built.addSubgraph(subgraph);
    built.finish();
    result.sourceModel = std::make_shared<ModelInfo>(std::move(built.model));
}

} // namespace npuscope
