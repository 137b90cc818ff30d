#include "core/model/model_reader.h"

#include "core/events/failure.h"
#include "core/events/onnx_types.h"
#include "core/events/sha256.h"
#include "core/model/tflite_reader.h"
#include "core/text/strings.h"

#include <protozero/pbf_reader.hpp>

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

using Message = protozero::pbf_reader;
constexpr auto delimited = protozero::pbf_wire_type::length_delimited;
constexpr auto varint = protozero::pbf_wire_type::varint;

/// Field numbers of onnx.proto.
enum Field : std::uint32_t {
    modelGraph = 7,
    graphNode = 1,
    graphInitializer = 5,
    graphInput = 11,
    graphOutput = 12,
    nodeOutput = 2,
    nodeType = 4,
    tensorDimensions = 1,
    tensorElement = 2,
    tensorName = 8,
    tensorExternalData = 13,
    entryKey = 1,
    entryValue = 2,
    valueName = 1,
    valueType = 2,
    typeTensor = 1,
    tensorTypeElement = 1,
    tensorTypeShape = 2,
    shapeDimension = 1,
    dimensionValue = 1,
    dimensionName = 2,
};

std::vector<Message> messagesAt(Message message, Field field)
{
    std::vector<Message> found;
    while (message.next(field, delimited))
        found.push_back(message.get_message());
    return found;
}

Message messageAt(Message message, Field field)
{
    return message.next(field, delimited) ? message.get_message() : Message();
}

std::string textAt(Message message, Field field)
{
    return message.next(field, delimited) ? message.get_string() : "";
}

int integerAt(Message message, Field field, int fallback)
{
    return message.next(field, varint) ? static_cast<int>(message.get_int64()) : fallback;
}

/// A dynamic dimension is -1.
TensorInfo readValueInfo(const Message& value)
{
    const auto type = messageAt(messageAt(value, valueType), typeTensor);
    TensorInfo tensor{textAt(value, valueName), std::string(onnxType(integerAt(type, tensorTypeElement, 0)).name)};
    for (const auto& dimension : messagesAt(messageAt(type, tensorTypeShape), shapeDimension)) {
        tensor.shape.push_back(integerAt(dimension, dimensionValue, -1));
        tensor.dimensionNames.push_back(textAt(dimension, dimensionName));
    }
    return tensor;
}

/// Exporters write the dimensions one by one or packed.
double elementCountOf(Message tensor)
{
    double count = 1;
    while (tensor.next(tensorDimensions)) {
        if (tensor.wire_type() == varint) {
            count *= static_cast<double>(tensor.get_int64());
        } else if (tensor.wire_type() == delimited) {
            for (const auto size : tensor.get_packed_int64())
                count *= static_cast<double>(size);
        } else {
            tensor.skip();
        }
    }
    return count;
}

/// The bytes that a tensor has in another file. Stating their number is optional.
double externalBytesOf(const Message& tensor)
{
    const auto entries = messagesAt(tensor, tensorExternalData);
    if (entries.empty())
        return 0;
    for (const auto& entry : entries) {
        if (const auto length = parseCount(textAt(entry, entryValue)); length && textAt(entry, entryKey) == "length")
            return static_cast<double>(*length);
    }
    return elementCountOf(tensor) * static_cast<double>(onnxType(integerAt(tensor, tensorElement, 0)).bytes);
}

void describeGraph(const Message& graph, ModelInfo& info)
{
    std::set<std::string> constants;
    std::set<std::string> weightFiles;
    double externalBytes = 0;
    for (const auto& tensor : messagesAt(graph, graphInitializer)) {
        constants.insert(textAt(tensor, tensorName));
        externalBytes += externalBytesOf(tensor);
        for (const auto& entry : messagesAt(tensor, tensorExternalData)) {
            if (textAt(entry, entryKey) == "location")
                weightFiles.insert(textAt(entry, entryValue));
        }
    }
    info.weightFiles.assign(weightFiles.begin(), weightFiles.end());
    // A damaged file may state any size.
    if (externalBytes > 0 && externalBytes < 1e18)
        info.externalWeightBytes = static_cast<std::int64_t>(externalBytes);
    for (const auto& input : messagesAt(graph, graphInput)) {
        // Older files list their weights among the inputs.
        if (auto tensor = readValueInfo(input); !constants.contains(tensor.name))
            info.inputs.push_back(std::move(tensor));
    }
    for (const auto& output : messagesAt(graph, graphOutput))
        info.outputs.push_back(readValueInfo(output));
    for (const auto& node : messagesAt(graph, graphNode))
        info.nodes.push_back({textAt(node, nodeType), textAt(node, nodeOutput)});
}

ModelInfo readOnnx(std::string_view bytes, const std::string& fileName)
{
    ModelInfo info{.fileName = fileName,
                   .hash = sha256(bytes),
                   .bytes = static_cast<std::int64_t>(bytes.size()),
                   .format = ModelFormat::Onnx};
    try {
        for (const auto& graph : messagesAt(Message(bytes.data(), bytes.size()), modelGraph))
            describeGraph(graph, info);
    } catch (const protozero::exception&) {
        info.outputs.clear();
    }
    if (info.outputs.empty())
        throw BadInput("damaged-model", fileName + " is not a whole ONNX model: it is cut short or damaged.",
                       "Copy or export it again.");
    return info;
}

} // namespace

bool hasModelExtension(std::string_view fileName)
{
    const auto name = lowered(fileName);
    return name.ends_with(".tflite") || name.ends_with(".onnx");
}

/// ONNX has no signature, but every exporter starts with the small number of its IR version.
bool looksLikeOnnx(std::string_view bytes)
{
    return bytes.size() > 8 && bytes[0] == '\x08' && bytes[1] > 0 && bytes[1] < 32 && (bytes[2] & 7) == 2
        && !looksLikeTfLite(bytes);
}

ModelInfo readModel(std::string_view bytes, const std::string& fileName, const std::string& signature)
{
    const bool isNamedOnnx = lowered(fileName).ends_with(".onnx") && !looksLikeTfLite(bytes);
    return looksLikeOnnx(bytes) || (isNamedOnnx && !bytes.empty() && !bytes.starts_with("version https://git-lfs"))
        ? readOnnx(bytes, fileName)
        : readTfLite(bytes, fileName, signature);
}

} // namespace npuscope
