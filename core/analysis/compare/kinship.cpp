#include "core/analysis/compare/kinship.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

using SortedShapes = std::vector<std::vector<int>>;

/// Converters reorder tensors, move the channels, and add or drop dimensions of 1.
std::vector<int> essenceOf(std::vector<int> shape)
{
    std::erase_if(shape, [](int size) { return size <= 1; });
    std::ranges::sort(shape);
    return shape;
}

SortedShapes sortedShapesOf(const std::vector<TensorInfo>& tensors)
{
    SortedShapes shapes;
    shapes.reserve(tensors.size());
    for (const auto& tensor : tensors)
        shapes.push_back(essenceOf(tensor.shape));
    std::ranges::sort(shapes);
    return shapes;
}

/// The outputs of the layers with weights, which quantising leaves as they are. Empty where they are not known.
SortedShapes weightedLayersOf(const Result& result)
{
    constexpr std::array<std::string_view, 8> types{"CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", "TRANSPOSE_CONV",
                                                    "Conv",    "QLinearConv",       "ConvTranspose",   "Gemm"};
    const auto& model = result.sourceModel ? *result.sourceModel : *result.model;
    SortedShapes shapes;
    if (model.isCompiled())
        return shapes;
    for (const auto& node : model.nodes) {
        if (std::ranges::count(types, node.type) > 0)
            shapes.push_back(essenceOf(node.outputShape));
    }
    std::ranges::sort(shapes);
    return shapes;
}

bool hasTensors(const Result& result)
{
    return result.model && !result.model->inputs.empty() && !result.model->outputs.empty();
}

bool haveSameShapes(const Result& first, const Result& second, std::vector<TensorInfo> ModelInfo::*tensors)
{
    return sortedShapesOf((*first.model).*tensors) == sortedShapesOf((*second.model).*tensors);
}

/// As "detector" and "detector_int8".
bool doesOneNameExtendTheOther(const Result& first, const Result& second)
{
    return first.name.starts_with(second.name) || second.name.starts_with(first.name);
}

bool shareAFile(const Result& first, const Result& second)
{
    for (const auto* one : {first.model.get(), first.sourceModel.get()}) {
        for (const auto* other : {second.model.get(), second.sourceModel.get()}) {
            if (one && other && ((!one->hash.empty() && one->hash == other->hash) || haveSameStreams(*one, *other)))
                return true;
        }
    }
    return false;
}

/// Many classifiers have the same inputs and outputs, so the layers or the names must agree as well.
bool areOneNetwork(const Result& first, const Result& second)
{
    if (!hasTensors(first) || !hasTensors(second) || !haveSameShapes(first, second, &ModelInfo::inputs)
        || !haveSameShapes(first, second, &ModelInfo::outputs))
        return false;
    const auto layers = weightedLayersOf(first);
    return doesOneNameExtendTheOther(first, second) || (!layers.empty() && layers == weightedLayersOf(second));
}

const std::string& nameOfOriginal(const Result& result)
{
    return result.variant ? result.variant->model : result.name;
}

} // namespace

bool areVariants(const Result& baseline, const Result& candidate)
{
    if (!baseline.isOfModel() || !candidate.isOfModel() || baseline.name == candidate.name
        || nameOfOriginal(baseline) == nameOfOriginal(candidate))
        return true;
    if ((candidate.variant && candidate.variant->originalRun == baseline.id)
        || (baseline.variant && baseline.variant->originalRun == candidate.id))
        return true;
    // The change of a variant that was made here is one to its own original.
    if (!candidate.experiment.whatChanged.empty() && !candidate.variant)
        return true;
    return shareAFile(baseline, candidate) || areOneNetwork(baseline, candidate);
}

bool mayBeVariants(const Result& baseline, const Result& candidate)
{
    return !hasTensors(baseline) || !hasTensors(candidate) || areVariants(baseline, candidate)
        || doesOneNameExtendTheOther(baseline, candidate) || haveSameShapes(baseline, candidate, &ModelInfo::inputs)
        || haveSameShapes(baseline, candidate, &ModelInfo::outputs);
}

} // namespace npuscope
