#include "core/model/onnx_shapes.h"

#include "core/model/model_info.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace npuscope::onnx {
namespace {

int itemOr(const std::vector<int>& list, std::size_t index, int fallback)
{
    return index < list.size() ? list[index] : fallback;
}

/// A size that a damaged file makes absurd counts as dynamic.
int asSize(double size)
{
    return size >= 1 && size < 1e9 ? static_cast<int>(size) : -1;
}

/// The position of an axis that may be counted from the end; the rank if there is no such axis.
std::size_t axisIn(const Shape& shape, int axis)
{
    const auto position = axis < 0 ? std::ssize(shape) + axis : axis;
    return position >= 0 && position < std::ssize(shape) ? static_cast<std::size_t>(position) : shape.size();
}

bool isConvolution(const Operator& op)
{
    return op.type == "Conv" || op.type == "ConvInteger" || op.type == "QLinearConv";
}

Shape weightsOf(const Operator& op)
{
    return op.shapeOfOperand(op.type.starts_with("QLinear") ? 3 : 1);
}

Shape broadcast(Shape first, Shape second)
{
    if (first.size() < second.size())
        std::swap(first, second);
    const auto offset = first.size() - second.size();
    for (std::size_t axis = 0; axis < second.size(); ++axis) {
        if (first[offset + axis] == 1)
            first[offset + axis] = second[axis];
    }
    return first;
}

/// A constant without a shape is a scalar, but any other operand's shape is just not known.
Shape shapeOfElementwise(const Operator& op)
{
    Shape shape;
    for (const auto& operand : op.operands) {
        if (operand.shape.empty())
            return {};
        shape = broadcast(shape, operand.shape);
    }
    return shape;
}

Shape shapeOfWindowed(const Operator& op)
{
    auto shape = op.shapeOfOperand(0);
    const auto kernel = kernelOf(op);
    if (kernel.empty() || shape.size() != kernel.size() + 2)
        return {};
    const auto pads = op.attribute("pads");
    for (std::size_t axis = 0; axis < kernel.size(); ++axis) {
        auto& size = shape[axis + 2];
        const double stride = std::max(1, itemOr(op.attribute("strides"), axis, 1));
        const double reach = (kernel[axis] - 1.0) * itemOr(op.attribute("dilations"), axis, 1) + 1;
        const double padding = static_cast<double>(itemOr(pads, axis, 0)) + itemOr(pads, axis + kernel.size(), 0);
        const double steps = (size + padding - reach) / stride;
        if (size < 0)
            continue;
        if (op.automaticPadding.starts_with("SAME"))
            size = asSize(std::ceil(size / stride));
        else
            size = asSize((itemOr(op.attribute("ceil_mode"), 0, 0) != 0 ? std::ceil(steps) : std::floor(steps)) + 1);
    }
    if (isConvolution(op))
        shape[1] = itemOr(weightsOf(op), 0, -1);
    return shape;
}

Shape shapeOfProduct(const Operator& op)
{
    auto left = op.shapeOfOperand(0);
    auto right = weightsOf(op);
    if (left.size() < 2 || right.size() < 2)
        return {};
    if (itemOr(op.attribute("transA"), 0, 0) != 0)
        std::swap(left.end()[-2], left.back());
    if (itemOr(op.attribute("transB"), 0, 0) != 0)
        std::swap(right.end()[-2], right.back());
    left.back() = 1;
    right.end()[-2] = 1;
    return broadcast(left, right);
}

Shape shapeOfConcatenation(const Operator& op)
{
    auto shape = op.shapeOfOperand(0);
    const auto axis = axisIn(shape, itemOr(op.attribute("axis"), 0, 1));
    if (axis == shape.size())
        return {};
    double sum = 0;
    for (const auto& operand : op.operands)
        sum += itemOr(operand.shape, axis, -1) > 0 ? operand.shape[axis] : std::nan("");
    shape[axis] = asSize(sum);
    return shape;
}

/// In the target, 0 copies the input's size and -1 takes what is left.
Shape reshaped(const Shape& input, Shape target)
{
    for (std::size_t axis = 0; axis < target.size(); ++axis) {
        if (target[axis] == 0)
            target[axis] = itemOr(input, axis, -1);
    }
    if (const auto open = std::ranges::find(target, -1); open != target.end() && !input.empty()) {
        *open = 1;
        *open = asSize(elementsIn(input).value_or(NAN) / elementsIn(target).value_or(NAN));
    }
    return target;
}

Shape shapeOfFlatten(const Operator& op)
{
    const auto shape = op.shapeOfOperand(0);
    if (shape.empty())
        return {};
    const auto cut = shape.begin() + static_cast<std::ptrdiff_t>(axisIn(shape, itemOr(op.attribute("axis"), 0, 1)));
    return {asSize(elementsIn({shape.begin(), cut}).value_or(NAN)),
            asSize(elementsIn({cut, shape.end()}).value_or(NAN))};
}

Shape shapeOfTranspose(const Operator& op)
{
    const auto input = op.shapeOfOperand(0);
    auto shape = op.attribute("perm");
    if (shape.size() != input.size())
        return {input.rbegin(), input.rend()};
    for (auto& size : shape)
        size = itemOr(input, axisIn(input, size), -1);
    return shape;
}

bool keepsShape(const std::string& type)
{
    static const std::set<std::string_view> types{"Abs",
                                                  "BatchNormalization",
                                                  "Cast",
                                                  "Clip",
                                                  "DequantizeLinear",
                                                  "Dropout",
                                                  "Elu",
                                                  "Erf",
                                                  "Exp",
                                                  "Gelu",
                                                  "HardSigmoid",
                                                  "HardSwish",
                                                  "Identity",
                                                  "InstanceNormalization",
                                                  "LayerNormalization",
                                                  "LeakyRelu",
                                                  "Log",
                                                  "LogSoftmax",
                                                  "LRN",
                                                  "Mish",
                                                  "Neg",
                                                  "PRelu",
                                                  "QuantizeLinear",
                                                  "Reciprocal",
                                                  "Relu",
                                                  "Selu",
                                                  "Sigmoid",
                                                  "Softmax",
                                                  "Softplus",
                                                  "Sqrt",
                                                  "Tanh"};
    return types.contains(type);
}

} // namespace

std::vector<int> Operator::attribute(const std::string& name) const
{
    const auto found = attributes.find(name);
    return found == attributes.end() ? std::vector<int>{} : found->second;
}

Shape Operator::shapeOfOperand(std::size_t index) const
{
    return index < operands.size() ? operands[index].shape : Shape{};
}

Shape inferShape(const Operator& op)
{
    static const std::set<std::string_view> elementwise{"Add", "Div", "Max", "Min", "Mul", "Pow", "Sub", "Sum"};
    const auto& type = op.type;
    auto input = op.shapeOfOperand(0);
    if (keepsShape(type))
        return input;
    if (elementwise.contains(type))
        return shapeOfElementwise(op);
    if (isConvolution(op) || type == "MaxPool" || type == "AveragePool")
        return shapeOfWindowed(op);
    if (type == "Gemm" || contains(type, "MatMul"))
        return shapeOfProduct(op);
    if (type.starts_with("Global") && input.size() > 2) {
        std::fill(input.begin() + 2, input.end(), 1);
        return input;
    }
    if (type == "Concat")
        return shapeOfConcatenation(op);
    if (type == "Reshape" && op.operands.size() > 1)
        return reshaped(input, op.operands[1].values);
    if (type == "Resize" && op.operands.size() > 3)
        return op.operands[3].values;
    if (type == "Flatten")
        return shapeOfFlatten(op);
    return type == "Transpose" ? shapeOfTranspose(op) : Shape{};
}

std::vector<int> kernelOf(const Operator& op)
{
    const auto weights = weightsOf(op);
    if (contains(op.type, "Conv") && weights.size() > 2)
        return {weights.begin() + 2, weights.end()};
    return op.attribute("kernel_shape");
}

std::optional<double> macsOf(const Operator& op, const Shape& output)
{
    const bool isProduct = op.type == "Gemm" || contains(op.type, "MatMul");
    if (!isProduct && !contains(op.type, "Conv")) {
        static const std::set<std::string_view> uncounted{"Attention", "Einsum", "GRU", "If",
                                                          "Loop",      "LSTM",   "RNN", "Scan"};
        return uncounted.contains(op.type) ? std::nullopt : std::optional(0.0);
    }
    // A transposed convolution spreads each of its inputs over its weights.
    const auto positions = op.type == "ConvTranspose" ? op.shapeOfOperand(0) : output;
    auto perPosition = isProduct ? op.shapeOfOperand(0) : weightsOf(op);
    if (positions.empty() || perPosition.size() < 2)
        return std::nullopt;
    if (isProduct)
        perPosition = {itemOr(op.attribute("transA"), 0, 0) != 0 ? perPosition.front() : perPosition.back()};
    else
        perPosition.front() = 1;
    const auto count = elementsIn(positions);
    const auto each = elementsIn(perPosition);
    return count && each ? std::optional(*count * *each) : std::nullopt;
}

} // namespace npuscope::onnx
