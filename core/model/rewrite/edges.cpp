// The changes to a model's inputs and outputs.

#include "core/model/rewrite/rewrites.h"

#include <algorithm>
#include <set>
#include <utility>

namespace npuscope {
namespace {

/// It may change a variable, which a later call would miss.
bool mayHaveSideEffect(const EditableOperator& op, bool hasVariables)
{
    static const std::set<std::string_view> opaque{
        "CUSTOM", "IF", "WHILE", "STABLEHLO_CASE", "STABLEHLO_COMPOSITE", "STABLEHLO_WHILE"};
    return op.outputs.empty() || (hasVariables && opaque.contains(op.type));
}

void removeUnneededOperators(EditableModel& model)
{
    const bool hasVariables = std::ranges::count(model.tensors, "resource", &EditableTensor::type) > 0;
    std::set<int> needed(model.outputs.begin(), model.outputs.end());
    const std::set<int> inputs(model.inputs.begin(), model.inputs.end());
    const auto isNeeded = [&](int tensor) { return needed.contains(tensor) && !inputs.contains(tensor); };
    std::vector<EditableOperator> remaining;
    for (auto op = model.operators.rbegin(); op != model.operators.rend(); ++op) {
        if (mayHaveSideEffect(*op, hasVariables) || std::ranges::any_of(op->outputs, isNeeded)) {
            needed.insert(op->inputs.begin(), op->inputs.end());
            remaining.push_back(*op);
        }
    }
    model.operators.assign(remaining.rbegin(), remaining.rend());
}

bool isConversion(const EditableOperator& op, std::string_view type)
{
    return op.type == type && op.inputs.size() == 1 && op.outputs.size() == 1 && op.inputs[0] >= 0;
}

/// An application can convert to and from such a tensor with one scale and zero point.
bool canReplaceFloat(const EditableModel& model, int quantised, int real)
{
    const auto& tensor = model.tensors[quantised];
    const bool isEdge =
        std::ranges::count(model.inputs, quantised) > 0 || std::ranges::count(model.outputs, quantised) > 0;
    return model.tensors[real].type == "float32" && tensor.hasOneScale && !tensor.isConstant && !isEdge
        && (tensor.type == "int8" || tensor.type == "uint8" || tensor.type == "int16");
}

/// Applications find tensors by name too, so the name stays with the input or output.
void moveEdge(EditableModel& model, std::vector<int>& edges, std::map<int, int>& moves, int from, int to)
{
    std::ranges::replace(edges, from, to);
    std::swap(model.tensors[from].name, model.tensors[to].name);
    moves[from] = to;
}

} // namespace

void removeFloatConversions(EditableModel& model)
{
    const auto readers = model.countReaders();
    bool isChanged = false;
    for (const auto& op : model.operators) {
        if (isConversion(op, "QUANTIZE") && std::ranges::count(model.inputs, op.inputs[0]) > 0
            && readers[op.inputs[0]] == 1 && canReplaceFloat(model, op.outputs[0], op.inputs[0])) {
            moveEdge(model, model.inputs, model.movedInputs, op.inputs[0], op.outputs[0]);
            isChanged = true;
        } else if (isConversion(op, "DEQUANTIZE") && std::ranges::count(model.outputs, op.outputs[0]) > 0
                   && canReplaceFloat(model, op.inputs[0], op.outputs[0])) {
            moveEdge(model, model.outputs, model.movedOutputs, op.outputs[0], op.inputs[0]);
            isChanged = true;
        }
    }
    if (isChanged) {
        removeUnneededOperators(model);
        return;
    }
    const auto isFloat = [&](int tensor) { return model.tensors[tensor].type.starts_with("float"); };
    if (std::ranges::none_of(model.inputs, isFloat) && std::ranges::none_of(model.outputs, isFloat))
        throw cannotRewrite("None of its inputs and outputs is float.");
    throw cannotRewrite("It computes in float at its inputs or outputs, so there is no mere conversion to remove.");
}

void keepOutputs(EditableModel& model, const std::vector<bool>& isKept)
{
    const auto all = std::exchange(model.outputs, {});
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (index < isKept.size() && isKept[index])
            model.outputs.push_back(all[index]);
    }
    if (model.outputs.empty())
        throw cannotRewrite("No output would be left.");
    if (model.outputs.size() == all.size())
        throw cannotRewrite("All its outputs are kept.");
    for (const int output : all) {
        if (std::ranges::count(model.outputs, output) == 0)
            model.movedOutputs[output] = -1;
    }
    removeUnneededOperators(model);
}

} // namespace npuscope
