#include "core/model/node_json.h"

namespace npuscope {
namespace {

/// Its node, its model input, and then its shape.
Json inputAsJson(const NodeInput& input)
{
    Json::Array numbers{input.node, input.modelInput};
    numbers.insert(numbers.end(), input.shape.begin(), input.shape.end());
    return numbers;
}

NodeInput inputFromJson(const Json& json)
{
    const auto numbers = json.smallIntegers();
    if (numbers.size() < 2)
        return {};
    return {numbers[0], numbers[1], {numbers.begin() + 2, numbers.end()}};
}

} // namespace

Json toJson(const NodeInfo& node)
{
    Json json = Json::Object{{"type", node.type},
                             {"name", node.name},
                             {"shape", Json::arrayOf(node.outputShape)},
                             {"after", Json::arrayOf(node.producers)}};
    const auto keep = [&](const char* key, bool isWorthKeeping, Json value) {
        if (isWorthKeeping)
            json.set(key, std::move(value));
    };
    Json::Array inputs;
    inputs.reserve(node.inputs.size());
    for (const auto& input : node.inputs)
        inputs.push_back(inputAsJson(input));
    keep("inputs", !node.inputs.empty(), std::move(inputs));
    keep("own_name", !node.ownName.empty(), node.ownName);
    keep("model_outputs", !node.modelOutputs.empty(), Json::arrayOf(node.modelOutputs));
    keep("output_type", !node.outputType.empty(), node.outputType);
    keep("scale", node.scale != 0, node.scale);
    keep("zero_point", node.zeroPoint != 0, node.zeroPoint);
    keep("kernel", !node.kernel.empty(), Json::arrayOf(node.kernel));
    keep("stride", !node.stride.empty(), Json::arrayOf(node.stride));
    keep("dilation", !node.dilation.empty(), Json::arrayOf(node.dilation));
    keep("activation", !node.activation.empty(), node.activation);
    keep("weight_bytes", node.weightBytes != 0, node.weightBytes);
    keep("macs", node.macs.has_value(), node.macs.value_or(0));
    keep("called", node.calledOperators != 0, node.calledOperators);
    keep("dangling", node.hasDanglingInput, true);
    return json;
}

NodeInfo nodeFromJson(const Json& json)
{
    NodeInfo node{json["type"].text(), json["name"].text(), json["shape"].smallIntegers(),
                  json["after"].smallIntegers()};
    for (const auto& input : json["inputs"].items())
        node.inputs.push_back(inputFromJson(input));
    node.ownName = json["own_name"].text();
    node.modelOutputs = json["model_outputs"].smallIntegers();
    node.outputType = json["output_type"].text();
    node.scale = json["scale"].number().value_or(0);
    node.zeroPoint = json["zero_point"].number().value_or(0);
    node.kernel = json["kernel"].smallIntegers();
    node.stride = json["stride"].smallIntegers();
    node.dilation = json["dilation"].smallIntegers();
    node.activation = json["activation"].text();
    node.weightBytes = json["weight_bytes"].integer();
    node.macs = json["macs"].number();
    node.calledOperators = json["called"].smallInteger();
    node.hasDanglingInput = json["dangling"].flag();
    return node;
}

} // namespace npuscope
