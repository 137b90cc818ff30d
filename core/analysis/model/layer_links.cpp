#include "core/analysis/model/layer_links.h"

#include "core/analysis/model/layer_tree.h"
#include "core/text/layer_name.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

/// A runtime numbers the nodes of the file that ran, which after compiling are not the source's.
void renumberTimedNodes(Result& result)
{
    const auto& source = *result.sourceModel;
    const auto& compiled = *result.model;
    const auto namesakes = namesakesIn(source, compiled);
    for (auto& layer : result.layers) {
        if (layer.level != Layer::Level::Node)
            continue;
        for (const int index : std::exchange(layer.operators, {})) {
            if (index >= std::ssize(namesakes))
                continue;
            const auto partition =
                std::ranges::find(compiled.partitions, index, &NpuPartition::node) - compiled.partitions.begin();
            if (namesakes[index] >= 0)
                layer.operators.push_back(namesakes[index]);
            for (int node = 0; compiled.runsOnNpu(index) && node < std::ssize(source.nodes); ++node) {
                if (source.nodes[node].partition == partition)
                    layer.operators.push_back(node);
            }
        }
    }
}

/// The end of a layer's detail, if that is a shape.
std::string shapeIn(const Layer& layer)
{
    const auto shape = after(layer.detail, "→ ").value_or(layer.detail);
    return shape.find_first_not_of("0123456789?×") == std::string_view::npos ? std::string(shape) : "";
}

std::string labelOfLeaf(const Result& result, const Layer& layer, std::size_t position)
{
    const auto& index = layer.metrics[metric::layerIndex];
    if (layer.operators.size() == 1 && !layer.type.empty()) {
        const auto& node = result.sourceModel->nodes[layer.operators[0]];
        // A runtime knows the sizes that the file leaves open.
        if (const auto shape = shapeIn(layer); !shape.empty() && !(elementsIn(node.outputShape) > 1))
            return fmt::format("#{} {} {}", node.number.value_or(layer.operators[0]), node.type, shape);
    }
    if (layer.operators.size() == 1)
        return nodeLabel(*result.sourceModel, layer.operators[0]);
    if (layer.type.empty() && index && !layer.name.starts_with("Layer "))
        return fmt::format("Layer {:.0f}, to {}", *index, briefLayerName(layer.name));
    if (layer.type.empty() || isAddedByCompiler(layer))
        return briefLayerName(layer.name);
    // Beside numbered operators, one that a runtime or a compiler added has no number.
    if (!index && result.sourceModel && !result.sourceModel->nodes.empty() && !result.sourceModel->isCompiled())
        return joined({layer.type, shapeIn(layer)}, " ");
    return joined({fmt::format("#{:.0f}", index ? *index : static_cast<double>(position)), layer.type, shapeIn(layer)},
                  " ");
}

} // namespace

NodeFinder::NodeFinder(const ModelInfo* model)
    : m_model(model)
{
    for (int index = 0; model && index < std::ssize(model->nodes); ++index) {
        const auto& node = model->nodes[index];
        m_byName[node.name].nodes.push_back(index);
        if (model->format != ModelFormat::Onnx || !model->hasStructure)
            continue;
        // This is what ONNX Runtime calls a node that has no name.
        const auto ownName = node.ownName.empty() ? fmt::format("{}_{}", node.type, index) : node.ownName;
        if (ownName != node.name)
            m_byName[ownName].nodes.push_back(index);
    }
}

int NodeFinder::take(const Layer& layer)
{
    // Runtimes and compilers put a word before a name, as in "fused Conv_0", or after it, as in "relu1_nchwc".
    constexpr int mostEndings = 4;
    auto name = layer.name.starts_with("fused ") ? layer.name.substr(6) : layer.name;
    for (int cut = 0; cut <= mostEndings && !name.empty(); ++cut) {
        if (const auto found = m_byName.find(name); found != m_byName.end()) {
            auto& [nodes, taken] = found->second;
            return headOfFusion(nodes[std::min(taken++, nodes.size() - 1)], layer.type);
        }
        const auto ending = name.find_last_of("_/");
        name.resize(ending == std::string::npos ? 0 : ending);
    }
    return -1;
}

/// A fused node may be named after its last operator, while its type is that of the first.
int NodeFinder::headOfFusion(int node, const std::string& type) const
{
    constexpr int longestFusion = 4;
    if (m_model->format != ModelFormat::Onnx)
        return node;
    for (int step = 0, candidate = node; step < longestFusion; ++step) {
        const auto& info = m_model->nodes[candidate];
        if (contains(type, info.type))
            return candidate;
        // A weight that is computed, such as a reshaped constant, is not the way to the head.
        const auto producer = std::ranges::find_if(info.producers, [&](int index) {
            return index >= 0 && index < candidate && !m_model->nodes[index].inputs.empty();
        });
        if (producer == info.producers.end())
            break;
        candidate = *producer;
    }
    return node;
}

std::string nodeLabel(const ModelInfo& model, int node)
{
    const auto& info = model.nodes[node];
    return joined({fmt::format("#{}", info.number.value_or(node)), info.type, describeShape(info.outputShape)}, " ");
}

std::vector<int> namesakesIn(const ModelInfo& source, const ModelInfo& compiled)
{
    NodeFinder finder(&source);
    std::vector<int> namesakes;
    namesakes.reserve(compiled.nodes.size());
    for (int index = 0; index < std::ssize(compiled.nodes); ++index) {
        const auto& node = compiled.nodes[index];
        const int found = compiled.runsOnNpu(index) ? -1 : finder.take({.name = node.name, .type = node.type});
        namesakes.push_back(found >= 0 && source.nodes[found].type == node.type ? found : -1);
    }
    // An operator whose output has no name, or was renamed, is the next of its type that is left.
    std::set<int> taken(namesakes.begin(), namesakes.end());
    for (int index = 0, from = 0; index < std::ssize(compiled.nodes); ++index) {
        for (int node = from; namesakes[index] < 0 && !compiled.runsOnNpu(index) && node < std::ssize(source.nodes);
             ++node) {
            const auto& wanted = compiled.nodes[index];
            const auto& candidate = source.nodes[node];
            if (candidate.type == wanted.type && candidate.outputShape == wanted.outputShape
                && taken.insert(node).second)
                namesakes[index] = node;
        }
        from = namesakes[index] >= 0 ? namesakes[index] : from;
    }
    return namesakes;
}

void linkLayers(Result& result)
{
    if (result.model && result.model->isCompiled() && result.sourceModel != result.model)
        renumberTimedNodes(result);
    if (result.layers.empty())
        return;
    // In a damaged run file, the model that ran may have operators that its source lacks.
    const auto nodeCount = result.sourceModel ? std::ssize(result.sourceModel->nodes) : 0;
    for (auto& layer : result.layers)
        std::erase_if(layer.operators, [nodeCount](int node) { return node < 0 || node >= nodeCount; });
    // A compiled model's names are those of whole partitions.
    const bool hasOperators = result.sourceModel && !result.sourceModel->isCompiled();
    NodeFinder finder(hasOperators ? result.sourceModel.get() : nullptr);
    for (std::size_t position = 0; const auto index : leafLayers(result.layers)) {
        auto& layer = result.layers[index];
        if (isWholePartition(layer))
            continue;
        if (const int node = layer.operators.empty() ? finder.take(layer) : -1; node >= 0)
            layer.operators = {node};
        layer.label = labelOfLeaf(result, layer, position++);
    }
}

} // namespace npuscope
