#include "remote/jobs/own_input.h"

#include "core/events/sha256.h"
#include "core/model/input_shapes.h"
#include "core/model/tensor_data.h"
#include "core/text/numbers.h"
#include "remote/jobs/input_sets.h"

#include <QImage>

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// Stretched to the input's size, as RGB or grey: 0 to 1 for floats, 0 to 255 for uint8 and -128 to 127 for int8.
std::string imageTensor(const std::string& name, const QImage& original, const TensorInfo& tensor)
{
    const auto [height, width, channels, channelsFirst] = imageShapeOf(tensor.shape).value_or(ImageShape{});
    if ((channels != 1 && channels != 3) || elementCount(tensor) <= 0 || elementCount(tensor) >= INT32_MAX
        || elementBytes(tensor.type) == 0)
        throw BadInput("input-mismatch",
                       fmt::format("{} is an image, but the model's input is {}.", name, describeTensors({tensor})),
                       "Give a .npy file of that shape.");
    const auto image = original.scaled(width, height, Qt::IgnoreAspectRatio, Qt::SmoothTransformation)
                           .convertToFormat(channels == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
    const double scale = tensor.type.starts_with("float") ? 1.0 / 255 : 1;
    const double shift = tensor.type == "int8" ? -128 : 0;
    std::vector<double> values(elementCount(tensor));
    for (int index = 0; std::cmp_less(index, values.size()); ++index) {
        const int pixel = (channelsFirst ? index : index / channels) % (width * height);
        const int channel = (channelsFirst ? index / (width * height) : index) % channels;
        const int level = image.constScanLine(pixel / width)[pixel % width * channels + channel];
        values[index] = scale * level + shift;
    }
    return encodeTensor({.type = tensor.type}, values);
}

/// Null for a file that is no image.
QImage decodeImage(const std::string& bytes)
{
    return looksLikeNpy(bytes) ? QImage() : QImage::fromData(QByteArrayView(bytes.data(), std::ssize(bytes)));
}

/// An image keeps its own size along each dimension that is open.
std::vector<int> shapeForImage(const QImage& image, std::vector<int> shape)
{
    const auto layout = imageShapeOf(shape);
    if (!layout)
        return shape;
    const int channels = image.isGrayscale() ? 1 : 3;
    const auto own = layout->hasChannelsFirst ? std::vector{1, channels, image.height(), image.width()}
                                              : std::vector{1, image.height(), image.width(), channels};
    std::ranges::transform(shape, own, shape.begin(), [](int fixed, int size) { return fixed < 0 ? size : fixed; });
    return shape;
}

std::string tensorFromFile(const std::string& name, const std::string& bytes, const TensorInfo& tensor)
{
    const auto image = decodeImage(bytes);
    return image.isNull() ? readTensorFile(name, bytes, tensor) : imageTensor(name, image, tensor);
}

/// A variant takes the files that its original takes, so a float input that it has quantised is read as float first.
std::string tensorForRun(const Run& run, std::size_t index, const std::string& name, const std::string& bytes,
                         const TensorInfo& tensor)
{
    const auto isThisInput = [&](const QuantisedEdge& edge) {
        return edge.isInput && std::cmp_equal(edge.index, index);
    };
    if (!run.variant || std::ranges::none_of(run.variant->quantisedEdges, isThisInput))
        return tensorFromFile(name, bytes, tensor);
    const TensorInfo real{.name = tensor.name, .type = "float32", .shape = tensor.shape};
    return encodeTensor(tensor, decodeTensor(real, tensorFromFile(name, bytes, real)));
}

/// Returns their paths on the board, and adds the files as they were given to `hash`.
std::vector<std::string> uploadInputs(const InputSet& set, const Run& run, const ModelInfo& model, Sha256& hash,
                                      AgentClient& agent, const JobContext& context)
{
    std::vector<std::string> paths;
    paths.reserve(set.files.size());
    for (std::size_t index = 0; index < set.files.size(); ++index) {
        const auto bytes = readFile(set.files[index]);
        const auto name = set.files[index].filename().string();
        const auto data = tensorForRun(run, index, name, bytes, model.inputs[index]);
        paths.push_back(agent.upload(data, sha256(data), name, context));
        hash.add(sha256(bytes));
    }
    return paths;
}

} // namespace

std::string readInputFile(const Path& file, const TensorInfo& tensor)
{
    return tensorFromFile(file.filename(), readFile(file), tensor);
}

std::vector<int> shapeForInputFile(const Path& file, const TensorInfo& tensor, ModelFormat format)
{
    // An ONNX input without dimensions is a single number, or else one of any shape.
    if (format == ModelFormat::Onnx && tensor.shape.empty()) {
        const auto shape = shapeOfNpy(file.filename(), readFile(file));
        return elementCount({.shape = shape}) > 1 ? shape : tensor.shape;
    }
    if (!hasOpenDimension(tensor))
        return tensor.shape;
    const auto bytes = readFile(file);
    const auto image = decodeImage(bytes);
    return image.isNull() ? shapeOfTensorFile(file.filename(), bytes, tensor) : shapeForImage(image, tensor.shape);
}

void prepareInputs(MeasuredModel& measured, const ModelInfo& model, AgentClient& agent, const JobContext& context)
{
    const auto& settings = measured.recorder.run().settings;
    if (settings.inputFiles.size() > model.inputs.size())
        throw BadInput("input-mismatch",
                       fmt::format("{} has {}, and {} were given.", model.fileName,
                                   formatCounted(model.inputs.size(), "input"), settings.inputFiles.size()),
                       "Give one file for each input, in order.");
    measured.outputTensors = model.outputs;
    if (settings.inputFiles.empty())
        return;
    const auto sets = inputSetsOf(settings.inputFiles);
    Sha256 hash;
    Json::Array namesInFolder;
    for (const auto& set : sets) {
        throwIfStopped(context.stop);
        auto paths = uploadInputs(set, measured.recorder.run(), model, hash, agent, context);
        if (&set == &sets.front())
            measured.inputPaths = paths;
        if (sets.size() > 1) {
            namesInFolder.emplace_back(set.name);
            measured.folderInputPaths.push_back(std::move(paths));
        }
    }
    Json::Array names;
    for (const auto& file : sets.front().files)
        names.emplace_back(file.filename().string());
    Event inputs("inputs", {{"names", std::move(names)}, {"sha256", hash.finish()}});
    if (!namesInFolder.empty())
        inputs.fields.set("in_folder", std::move(namesInFolder));
    measured.recorder.record(inputs);
}

Event summariseOutputs(const Event& outputs, const std::vector<TensorInfo>& tensors)
{
    Json::Array summaries;
    std::string_view bytes = outputs.payload;
    const auto& sizes = outputs["sizes"].items();
    for (std::size_t index = 0; index < std::min(sizes.size(), tensors.size()); ++index) {
        const auto own = bytes.substr(0, static_cast<std::size_t>(sizes[index].integer()));
        bytes.remove_prefix(own.size());
        if (const auto values = decodeTensor(tensors[index], own); !values.empty())
            summaries.push_back(toJson(summariseOutput(tensors[index].name, values)));
    }
    if (outputs.fields.has("input"))
        return Event("folder_outputs", {{"input", outputs["input"].integer()}, {"summaries", std::move(summaries)}});
    return Event("outputs", {{"summaries", std::move(summaries)}});
}

} // namespace npuscope
