#include "core/model/model_info.h"

#include "core/model/node_json.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

Json tensorsAsJson(const std::vector<TensorInfo>& tensors)
{
    Json::Array items;
    for (const auto& tensor : tensors)
        items.emplace_back(
            Json::Object{{"name", tensor.name}, {"type", tensor.type}, {"shape", Json::arrayOf(tensor.shape)}});
    return items;
}

std::vector<TensorInfo> tensorsFromJson(const Json& json)
{
    std::vector<TensorInfo> tensors;
    for (const auto& item : json.items())
        tensors.push_back({item["name"].text(), item["type"].text(), item["shape"].smallIntegers()});
    return tensors;
}

} // namespace

bool ModelInfo::runsOnNpu(int node) const
{
    return std::ranges::find(partitions, node, &NpuPartition::node) != partitions.end();
}

std::string describeTensors(const std::vector<TensorInfo>& tensors)
{
    std::vector<std::string> parts;
    parts.reserve(tensors.size());
    for (const auto& tensor : tensors)
        parts.push_back(joined({fmt::format("[{}]", fmt::join(tensor.shape, ", ")), tensor.type}, " "));
    return joined(parts, " + ");
}

std::string describeSignature(const ModelInfo& model)
{
    if (model.signatures.size() < 2 || model.signature.empty())
        return model.signature;
    return model.signature + " (of " + joined(model.signatures, ", ") + ")";
}

std::string describeShape(const std::vector<int>& shape)
{
    const bool hasBatch = shape.size() > 1 && shape.front() == 1;
    std::vector<std::string> sizes;
    for (auto size = shape.begin() + (hasBatch ? 1 : 0); size != shape.end(); ++size)
        sizes.push_back(*size < 0 ? "?" : std::to_string(*size));
    return joined(sizes, "×");
}

std::optional<double> elementsIn(const std::vector<int>& shape)
{
    double count = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] < 0 && (axis > 0 || shape.size() == 1))
            return std::nullopt;
        count *= shape[axis] < 0 ? 1 : shape[axis];
    }
    return std::isfinite(count) ? std::optional(count) : std::nullopt;
}

std::optional<ImageShape> imageShapeOf(const std::vector<int>& shape)
{
    constexpr int mostChannels = 4;
    if (shape.size() != 4)
        return std::nullopt;
    const auto isChannels = [](int size) { return size > 0 && size <= mostChannels; };
    return isChannels(shape[1]) && !isChannels(shape[3]) ? ImageShape{shape[2], shape[3], shape[1], true}
                                                         : ImageShape{shape[1], shape[2], shape[3], false};
}

std::optional<double> inputPixels(const ModelInfo& model)
{
    for (const auto& input : model.inputs) {
        if (const auto image = imageShapeOf(input.shape); image && image->height > 0 && image->width > 0)
            return static_cast<double>(image->height) * image->width;
    }
    return std::nullopt;
}

bool isAtEdge(const NodeInfo& node, const ModelInfo& model)
{
    const auto readsInput = [](const NodeInfo& reader) {
        return std::ranges::any_of(reader.inputs, [](const NodeInput& input) { return input.modelInput >= 0; });
    };
    // A model that takes bytes often casts them to floats first.
    const auto castsInput = [&](int producer) {
        return producer >= 0 && producer < std::ssize(model.nodes) && model.nodes[producer].type == "CAST"
            && readsInput(model.nodes[producer]);
    };
    return !model.hasStructure || !node.modelOutputs.empty() || readsInput(node)
        || std::ranges::any_of(node.producers, castsInput);
}

std::int64_t largestOf(const ModelInfo& model, std::int64_t NpuPartition::*size)
{
    return *std::ranges::max_element(model.partitions, {}, size).*size;
}

bool haveSameStreams(const ModelInfo& first, const ModelInfo& second)
{
    return first.isCompiled()
        && std::ranges::equal(first.partitions, second.partitions, {}, &NpuPartition::payload, &NpuPartition::payload);
}

Event toEvent(const ModelInfo& model)
{
    Json::Array nodes;
    nodes.reserve(model.nodes.size());
    for (const auto& node : model.nodes)
        nodes.push_back(toJson(node));
    Json::Array partitions;
    std::string payloads;
    for (const auto& partition : model.partitions) {
        partitions.emplace_back(Json::Object{{"node", partition.node},
                                             {"payload_bytes", partition.payload.size()},
                                             {"weight_bytes", partition.weightBytes},
                                             {"arena_bytes", partition.arenaBytes},
                                             {"sram_bytes", partition.sramBytes}});
        payloads += partition.payload;
    }
    return Event("model",
                 {{"file", model.fileName},
                  {"sha256", model.hash},
                  {"size", model.bytes},
                  {"external_weight_size", model.externalWeightBytes},
                  {"vela_version", model.velaVersion},
                  {"format", model.format == ModelFormat::Onnx ? "onnx" : "tflite"},
                  {"signatures", Json::arrayOf(model.signatures)},
                  {"signature", model.signature},
                  {"inputs", tensorsAsJson(model.inputs)},
                  {"outputs", tensorsAsJson(model.outputs)},
                  {"nodes", std::move(nodes)},
                  {"has_structure", model.hasStructure},
                  {"other_subgraphs", model.otherSubgraphs},
                  {"partitions", std::move(partitions)}},
                 std::move(payloads));
}

ModelInfo modelFromEvent(const Event& event)
{
    ModelInfo model{.fileName = event["file"].text(),
                    .hash = event["sha256"].text(),
                    .bytes = event["size"].integer(),
                    .velaVersion = event["vela_version"].text(),
                    .format = event["format"].text() == "onnx" ? ModelFormat::Onnx : ModelFormat::TfLite,
                    .inputs = tensorsFromJson(event["inputs"]),
                    .outputs = tensorsFromJson(event["outputs"])};
    model.externalWeightBytes = event["external_weight_size"].integer();
    model.signatures = event["signatures"].texts();
    model.signature = event["signature"].text();
    for (const auto& node : event["nodes"].items())
        model.nodes.push_back(nodeFromJson(node));
    model.hasStructure = event["has_structure"].flag();
    model.otherSubgraphs = event["other_subgraphs"].smallInteger();
    std::string_view payloads = event.payload;
    for (const auto& partition : event["partitions"].items()) {
        const auto payload = payloads.substr(0, static_cast<std::size_t>(partition["payload_bytes"].integer()));
        payloads.remove_prefix(payload.size());
        model.partitions.push_back({partition["node"].smallInteger(), std::string(payload),
                                    partition["weight_bytes"].integer(), partition["arena_bytes"].integer(),
                                    partition["sram_bytes"].integer()});
    }
    return model;
}

ModelInfo withShapes(ModelInfo model, const Event& event)
{
    const auto apply = [](std::vector<TensorInfo>& tensors, const Json::Array& shapes) {
        for (std::size_t index = 0; index < std::min(tensors.size(), shapes.size()); ++index)
            tensors[index].shape = shapes[index].smallIntegers();
    };
    apply(model.inputs, event["inputs"].items());
    apply(model.outputs, event["outputs"].items());
    return model;
}

ModelInfo withTensors(ModelInfo model, const Event& event)
{
    model.inputs = tensorsFromJson(event["inputs"]);
    model.outputs = tensorsFromJson(event["outputs"]);
    return model;
}

} // namespace npuscope
