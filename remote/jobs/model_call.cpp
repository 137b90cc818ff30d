#include "remote/jobs/model_call.h"

#include "core/model/input_shapes.h"
#include "core/text/strings.h"
#include "remote/jobs/input_sets.h"
#include "remote/jobs/own_input.h"

#include <algorithm>

namespace npuscope {
namespace {

std::string describeSignaturesOnOffer(const ModelInfo& model)
{
    if (model.signatures.empty())
        return "it has no signatures";
    return (model.signatures.size() == 1 ? "its only signature is " : "its signatures are ")
        + joined(model.signatures, ", ");
}

std::string describeInputsOnOffer(const ModelInfo& model)
{
    if (model.inputs.empty())
        return "it has no inputs";
    return (model.inputs.size() == 1 ? "its input is " : "its inputs are ") + describeDeclaredInputs(model.inputs);
}

std::string whyDimensionIsIdle(const ModelInfo& model, const std::string& name)
{
    const auto inputs = describeInputsOnOffer(model);
    const auto declared = sizeInputs(model, {}, {}).inputs;
    if (std::ranges::none_of(declared, hasOpenDimension))
        return "it has no dynamic dimension; " + inputs;
    const auto hasIt = [&](const TensorInfo& input) { return std::ranges::count(input.dimensionNames, name) > 0; };
    if (name.empty() || std::ranges::any_of(declared, hasIt))
        return "other options leave nothing for it to size; " + inputs;
    return "no dimension has that name; " + inputs;
}

std::vector<IdleOption> findIdleSizes(const ModelInfo& model, const RunSettings& settings, const SizedInputs& sized)
{
    std::vector<IdleOption> idle;
    if (!settings.signature.empty() && settings.signature != model.signature)
        idle.push_back({"--signature " + settings.signature, describeSignaturesOnOffer(model)});
    for (const auto& [name, shape] : settings.shapes) {
        if (!sized.usedShapes.contains(name))
            idle.push_back({"--shape " + describeInputShape(name, shape), describeInputsOnOffer(model)});
    }
    for (const auto& [name, size] : settings.dimensions) {
        if (!sized.usedDimensions.contains(name))
            idle.push_back({"--dim " + describeDimensions({{name, size}}), whyDimensionIsIdle(model, name)});
    }
    return idle;
}

Json namesInSignature(const std::vector<TensorInfo>& tensors)
{
    Json::Array names;
    for (const auto& tensor : tensors)
        names.emplace_back(tensor.nameInSignature);
    return names;
}

} // namespace

Json ModelCall::request() const
{
    Json call = Json::Object{};
    if (isResized || model.format == ModelFormat::Onnx) {
        Json::Array shapes;
        for (const auto& input : model.inputs)
            shapes.push_back(Json::arrayOf(input.shape));
        call.set("shapes", std::move(shapes));
    }
    // Every TFLite can run the main subgraph, with or without functions for signatures.
    if (model.subgraph != 0)
        call.set("signature", model.signature)
            .set("inputs", namesInSignature(model.inputs))
            .set("outputs", namesInSignature(model.outputs));
    return call;
}

bool needsModelsTensors(const RunSettings& settings)
{
    return !settings.inputFiles.empty() || !settings.shapes.empty() || !settings.dimensions.empty();
}

ModelCall planCall(const ModelInfo& model, const RunSettings& settings)
{
    auto sized = sizeInputs(model, settings.shapes, settings.dimensions);
    const auto files = inputSetsOf(settings.inputFiles).front().files;
    for (std::size_t index = 0; index < std::min(files.size(), sized.inputs.size()); ++index)
        sized.inputs[index].shape = shapeForInputFile(files[index], sized.inputs[index], model.format);
    ModelCall call{.model = withInputs(model, sized.inputs), .idleOptions = findIdleSizes(model, settings, sized)};
    call.isResized = model.format == ModelFormat::TfLite
        && !std::ranges::equal(model.inputs, call.model.inputs, {}, &TensorInfo::shape, &TensorInfo::shape);
    for (std::size_t index = 0; index < sized.inputs.size(); ++index) {
        const auto& open = sized.inputs[index].shape;
        for (std::size_t axis = 1; axis < open.size(); ++axis)
            call.hasDefaultSize |= open[axis] < 0 && call.model.inputs[index].shape[axis] == 1;
    }
    return call;
}

} // namespace npuscope
