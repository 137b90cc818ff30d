#include "core/model/input_shapes.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "core/model/tensor_data.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

const std::vector<int>& declaredShape(const TensorInfo& tensor)
{
    return tensor.dynamicShape.empty() ? tensor.shape : tensor.dynamicShape;
}

std::string nameOfDimension(const TensorInfo& tensor, std::size_t axis)
{
    return axis < tensor.dimensionNames.size() ? tensor.dimensionNames[axis] : "";
}

std::vector<int> parseSizes(std::string_view text)
{
    std::vector<int> shape;
    // Reports write shapes with a multiplication sign, and users copy from them.
    constexpr std::string_view times = "×";
    auto sizes = lowered(text);
    for (auto at = sizes.find(times); at != std::string::npos; at = sizes.find(times, at))
        sizes.replace(at, times.size(), "x");
    for (const auto part : split(sizes, 'x')) {
        const auto size = parseCount(part);
        if (!size || *size == 0 || *size > INT32_MAX)
            return {};
        shape.push_back(static_cast<int>(*size));
    }
    return shape;
}

bool allowsShape(const ModelInfo& model, const TensorInfo& input, const std::vector<int>& shape)
{
    // An ONNX file need not say how many dimensions an input has.
    if (model.format == ModelFormat::Onnx && input.shape.empty())
        return true;
    return std::ranges::equal(declaredShape(input), shape,
                              [](int declared, int size) { return declared < 0 || declared == size; });
}

/// An input answers to its own name and to the one in its signature.
InputShapes::const_iterator findShapeFor(const ModelInfo& model, const TensorInfo& input, const InputShapes& shapes)
{
    for (const auto& name : {input.name, input.nameInSignature}) {
        if (!name.empty() && shapes.contains(name))
            return shapes.find(name);
    }
    return model.inputs.size() == 1 ? shapes.find("") : shapes.end();
}

/// Sizes each open dimension for whose name `sizeOf` has an answer.
template <typename SizeOf>
void sizeOpenDimensions(std::vector<TensorInfo>& inputs, SizeOf sizeOf)
{
    for (auto& input : inputs) {
        for (std::size_t axis = 0; axis < input.shape.size(); ++axis) {
            if (input.shape[axis] < 0)
                input.shape[axis] = sizeOf(nameOfDimension(input, axis)).value_or(-1);
        }
    }
}

/// Dimensions of one name have one size, in whichever input they are.
void shareNamedSizes(std::vector<TensorInfo>& inputs)
{
    std::map<std::string, std::optional<int>> sizes;
    for (const auto& input : inputs) {
        for (std::size_t axis = 0; axis < input.shape.size(); ++axis) {
            if (const auto name = nameOfDimension(input, axis); !name.empty() && input.shape[axis] >= 0)
                sizes.emplace(name, input.shape[axis]);
        }
    }
    sizeOpenDimensions(inputs, [&](const std::string& name) { return sizes[name]; });
}

} // namespace

InputShapes parseInputShapes(const std::vector<std::string>& words)
{
    InputShapes shapes;
    for (const std::string_view word : words) {
        const auto mark = word.rfind('=');
        const std::string name(mark == std::string_view::npos ? "" : trimmed(word.substr(0, mark)));
        auto shape = parseSizes(word.substr(mark + 1));
        if (shape.empty())
            throw BadInput("bad-shape", "\"" + printable(word) + "\" is not the shape of an input.",
                           "Write the input's name and its sizes, as in images=1x3x96x128.");
        if (!shapes.emplace(name, std::move(shape)).second)
            throw BadInput("bad-shape", "\"" + printable(word) + "\" is a second shape for one input.",
                           "Give each input one shape.");
    }
    return shapes;
}

std::string describeInputShape(const std::string& name, const std::vector<int>& shape)
{
    return joined({name, fmt::format("{}", fmt::join(shape, "x"))}, "=");
}

SizedInputs sizeInputs(const ModelInfo& model, const InputShapes& shapes, const std::map<std::string, int>& dimensions)
{
    SizedInputs sized{.inputs = model.inputs};
    for (auto& input : sized.inputs) {
        const auto given = findShapeFor(model, input, shapes);
        if (given == shapes.end()) {
            input.shape = declaredShape(input);
            continue;
        }
        if (!allowsShape(model, input, given->second))
            throw BadInput(
                "shape-mismatch",
                printable(fmt::format("{} cannot take the shape {}: its input is {}.", model.fileName,
                                      describeInputShape("", given->second), describeDeclaredInputs({input}))),
                "Keep the sizes that are fixed, or export the model with those dimensions dynamic.");
        input.shape = given->second;
        sized.usedShapes.insert(given->first);
    }
    const auto useDimension = [&](const std::string& name) -> std::optional<int> {
        const auto found = dimensions.find(name);
        if (found == dimensions.end())
            return std::nullopt;
        sized.usedDimensions.insert(name);
        return found->second;
    };
    sizeOpenDimensions(sized.inputs,
                       [&](const std::string& name) { return name.empty() ? std::nullopt : useDimension(name); });
    shareNamedSizes(sized.inputs);
    sizeOpenDimensions(sized.inputs, [&](const std::string& /*name*/) { return useDimension(""); });
    return sized;
}

ModelInfo withInputs(ModelInfo model, std::vector<TensorInfo> inputs)
{
    shareNamedSizes(inputs);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        auto& input = inputs[index];
        for (std::size_t axis = 0; axis < input.shape.size(); ++axis) {
            if (input.shape[axis] < 0)
                input.shape[axis] = std::max(model.inputs[index].shape[axis], 1);
        }
        if (elementCount(input) * std::max<std::size_t>(elementBytes(input.type), 1) > limits::fileBytes)
            throw BadInput("model-input",
                           printable(fmt::format("The input {} would be {}, which is larger than the limit of 2 GiB.",
                                                 input.name, describeTensors({input}))),
                           "Set smaller sizes (--shape, --dim).");
    }
    if (!std::ranges::equal(model.inputs, inputs, {}, &TensorInfo::shape, &TensorInfo::shape)) {
        for (auto& output : model.outputs)
            output.shape = declaredShape(output);
        for (auto& node : model.nodes)
            node.outputShape.clear();
    }
    model.inputs = std::move(inputs);
    return model;
}

bool hasOpenDimension(const TensorInfo& tensor)
{
    return std::ranges::any_of(tensor.shape, [](int size) { return size < 0; });
}

std::string describeDeclaredInputs(const std::vector<TensorInfo>& inputs)
{
    std::vector<std::string> parts;
    for (const auto& input : inputs) {
        std::vector<std::string> sizes;
        for (const int size : declaredShape(input)) {
            const auto name = nameOfDimension(input, sizes.size());
            const auto dynamic = name.empty() ? "?" : name;
            sizes.push_back(size < 0 ? dynamic : std::to_string(size));
        }
        parts.push_back(joined({input.name, "[" + joined(sizes, ", ") + "]"}, " "));
    }
    return joined(parts, ", ");
}

} // namespace npuscope
