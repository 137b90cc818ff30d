#include "core/model/onnx_nodes.h"

#include "core/model/onnx_shapes.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

namespace npuscope::onnx {
namespace {

/// Shapes and attributes are this short in any real model, and each is copied for every node that uses it.
constexpr std::size_t longestList = 16;

std::vector<int> shortList(const std::vector<std::int64_t>& numbers)
{
    if (numbers.size() > longestList)
        return {};
    std::vector<int> list(numbers.size());
    std::ranges::transform(numbers, list.begin(), [](std::int64_t number) { return static_cast<int>(number); });
    return list;
}

std::vector<int> valuesOf(const Message& tensor)
{
    constexpr int int64Element = 7;
    if (integerAt(tensor, tensorElement, 0) != int64Element || bytesOfTensor(tensor) > 8.0 * longestList)
        return {};
    const auto raw = textAt(tensor, tensorRawData);
    if (raw.size() < sizeof(std::int64_t))
        return shortList(integersAt(tensor, tensorLongs));
    std::vector<std::int64_t> values(raw.size() / sizeof(std::int64_t));
    std::memcpy(values.data(), raw.data(), values.size() * sizeof(std::int64_t));
    return shortList(values);
}

/// What is known of a tensor by the time that a node reads it.
struct KnownTensor {
    Operand operand;
    std::string type;
    int node = -1;
    int modelInput = -1;
    bool isConstant = false;
    double bytes = 0;
};

KnownTensor constantOf(const Message& tensor)
{
    auto shape = shortList(integersAt(tensor, tensorDimensions));
    // A scalar broadcasts as a list of one does, and an empty shape would count as unknown.
    if (shape.empty())
        shape = {1};
    return {.operand = {std::move(shape), valuesOf(tensor)}, .isConstant = true, .bytes = bytesOfTensor(tensor)};
}

class NodeReader {
public:
    NodeReader(const Message& graph, ModelInfo& model)
        : m_model(model)
    {
        for (const auto& value : messagesAt(graph, graphValueInfo))
            state(readValueInfo(value));
        for (int index = 0; const auto& output : model.outputs) {
            state(output);
            m_outputNumbers.emplace(output.name, index++);
        }
        for (int index = 0; const auto& input : model.inputs)
            state(input).modelInput = index++;
        for (const auto& tensor : messagesAt(graph, graphInitializer))
            m_tensors[textAt(tensor, tensorName)] = constantOf(tensor);
    }

    void add(const Message& message)
    {
        NodeInfo node{textAt(message, nodeType), textAt(message, nodeOutput)};
        node.ownName = textAt(message, nodeName);
        Operator op{node.type};
        for (const auto& name : textsAt(message, nodeInput))
            op.operands.push_back(name.empty() ? Operand{} : read(name, node));
        readAttributes(message, op, node);

        auto& output = m_tensors[node.name];
        if (const auto inferred = inferShape(op); output.operand.shape.empty())
            output.operand.shape = inferred;
        node.outputShape = output.operand.shape;
        node.outputType = output.type;
        node.kernel = kernelOf(op);
        node.stride = op.attribute("strides");
        if (const auto dilation = op.attribute("dilations"); std::ranges::count(dilation, 1) < std::ssize(dilation))
            node.dilation = dilation;
        node.macs = macsOf(op, node.outputShape);
        for (const auto& name : textsAt(message, nodeOutput)) {
            m_tensors[name].node = static_cast<int>(m_model.nodes.size());
            if (const auto found = m_outputNumbers.find(name); found != m_outputNumbers.end())
                node.modelOutputs.push_back(found->second);
        }
        m_model.nodes.push_back(std::move(node));
    }

private:
    KnownTensor& state(const TensorInfo& info)
    {
        auto& tensor = m_tensors[info.name];
        tensor.operand.shape = info.shape.size() <= longestList ? info.shape : Shape{};
        tensor.type = info.type;
        return tensor;
    }

    Operand read(const std::string& name, NodeInfo& node)
    {
        const auto& tensor = m_tensors[name];
        if (tensor.node >= 0)
            node.producers.push_back(tensor.node);
        if (tensor.node >= 0 || tensor.modelInput >= 0)
            node.inputs.push_back({tensor.node, tensor.modelInput, tensor.operand.shape});
        else if (!tensor.isConstant)
            node.hasDanglingInput = true;
        else
            addWeights(node, tensor);
        return tensor.operand;
    }

    static void addWeights(NodeInfo& node, const KnownTensor& tensor)
    {
        // A damaged file may state any size.
        if (tensor.bytes > 0 && tensor.bytes < 1e10)
            node.weightBytes += static_cast<std::int64_t>(tensor.bytes);
    }

    void readAttributes(const Message& message, Operator& op, NodeInfo& node)
    {
        for (const auto& attribute : messagesAt(message, nodeAttribute)) {
            const auto name = textAt(attribute, attributeName);
            const auto list = integersAt(attribute, attributeIntegers);
            op.attributes[name] = shortList(list.empty() ? integersAt(attribute, attributeInteger) : list);
            node.calledOperators +=
                static_cast<int>(messagesAt(messageAt(attribute, attributeGraph), graphNode).size());
            if (name == "auto_pad")
                op.automaticPadding = textAt(attribute, attributeText);
            if (name == "value" && op.type == "Constant")
                addWeights(node, m_tensors[node.name] = constantOf(messageAt(attribute, attributeTensor)));
        }
    }

    ModelInfo& m_model;
    std::unordered_map<std::string, KnownTensor> m_tensors;
    std::unordered_map<std::string, int> m_outputNumbers;
};

} // namespace

void readNodes(const Message& graph, ModelInfo& model)
{
    const auto nodes = messagesAt(graph, graphNode);
    model.hasStructure = nodes.size() <= mostGraphNodes;
    if (!model.hasStructure) {
        for (const auto& node : nodes)
            model.nodes.push_back({textAt(node, nodeType), textAt(node, nodeOutput)});
        return;
    }
    NodeReader reader(graph, model);
    for (const auto& node : nodes)
        reader.add(node);
}

} // namespace npuscope::onnx
