#include "core/model/model_reader.h"

#include "core/events/failure.h"
#include "core/events/sha256.h"
#include "core/model/onnx_nodes.h"
#include "core/model/tflite_reader.h"
#include "core/text/strings.h"

#include <algorithm>
#include <set>

namespace npuscope {
namespace {

/// The bytes that a tensor has in another file. Stating their number is optional.
double externalBytesOf(const onnx::Message& tensor)
{
    using namespace onnx;
    const auto entries = messagesAt(tensor, tensorExternalData);
    if (entries.empty())
        return 0;
    for (const auto& entry : entries) {
        if (const auto length = parseCount(textAt(entry, entryValue)); length && textAt(entry, entryKey) == "length")
            return static_cast<double>(*length);
    }
    return bytesOfTensor(tensor);
}

void describeGraph(const onnx::Message& graph, ModelInfo& info)
{
    using namespace onnx;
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
    readNodes(graph, info);
}

ModelInfo readOnnx(std::string_view bytes, const std::string& fileName)
{
    ModelInfo info{.fileName = fileName,
                   .hash = sha256(bytes),
                   .bytes = static_cast<std::int64_t>(bytes.size()),
                   .format = ModelFormat::Onnx};
    try {
        for (const auto& graph : onnx::messagesAt(onnx::Message(bytes.data(), bytes.size()), onnx::modelGraph))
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
