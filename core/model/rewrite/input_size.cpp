#include "core/model/rewrite/rewrites.h"

#include "core/model/model_info.h"
#include "core/model/rewrite/tflite_slots.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

using Dimensions = std::vector<int>;

/// An input with a shorter side is a spectrogram or a vector, and no picture.
constexpr int shortestImageSide = 32;
constexpr int validPadding = 1;

/// As a double, which the sizes of a damaged file cannot overflow.
double valueCountOf(const Dimensions& shape)
{
    double count = 1;
    for (const int size : shape)
        count *= size;
    return count;
}

bool isAmong(std::string_view type, std::string_view types)
{
    return std::ranges::count(words(types), type) > 0;
}

/// Follows a change of the inputs' shapes through the operators, one at a time.
class ShapeFollower {
public:
    explicit ShapeFollower(EditableModel& model)
        : m_model(model)
    {
    }

    void follow()
    {
        const auto isResized = [&](int tensor) {
            return tensor >= 0 && m_model.tensors[tensor].shape != storedShapeOf(tensor);
        };
        for (m_index = 0; m_index < m_model.operators.size(); ++m_index) {
            if (std::ranges::none_of(op().inputs, isResized))
                continue;
            require(!op().outputs.empty(), "it keeps its input for a later call");
            const auto shape = outputShape();
            for (const int output : op().outputs)
                m_model.tensors[output].shape = shape;
        }
    }

private:
    EditableOperator& op() const { return m_model.operators[m_index]; }

    void require(bool holds, const std::string& otherwise = "its shapes are not those of its type") const
    {
        if (!holds)
            throw cannotRewrite(fmt::format("{} fixes the size: {}.", m_model.describeOperator(m_index), otherwise));
    }

    Dimensions storedShapeOf(int tensor) const
    {
        return m_model.tensors[tensor].stored.integers(tflite_slot::tensor::shape);
    }

    int input(std::size_t position) const
    {
        require(position < op().inputs.size() && op().inputs[position] >= 0);
        return op().inputs[position];
    }

    Dimensions inputShape(std::size_t position) const { return m_model.tensors[input(position)].shape; }
    Dimensions oldOutputShape() const { return storedShapeOf(op().outputs[0]); }

    Dimensions featureMap(Dimensions shape) const
    {
        require(shape.size() == 4 && std::ranges::min(shape) > 0);
        return shape;
    }

    std::vector<int> constantInput(std::size_t position) const
    {
        const auto& tensor = m_model.tensors[input(position)];
        require(tensor.type == "int32" && !tensor.data.empty(), "its parameters are computed while the model runs");
        return integersIn(tensor.data);
    }

    /// Other operators may share the constant, so this one gets its own.
    void replaceConstant(std::size_t position, const std::vector<int>& values)
    {
        constantInput(position);
        op().inputs[position] = m_model.addConstant(values);
    }

    int wholeSize(double size) const
    {
        require(size >= 1 && size <= INT32_MAX && size == std::floor(size), "its output would have no whole size");
        return static_cast<int>(size);
    }

    std::size_t axisOf(int axis, const Dimensions& shape) const
    {
        const auto index = axis < 0 ? axis + std::ssize(shape) : axis;
        require(index >= 0 && index < std::ssize(shape));
        return static_cast<std::size_t>(index);
    }

    Dimensions outputShape()
    {
        const auto type = op().type;
        if (isAmong(type,
                    "ABS CAST DEQUANTIZE ELU EXP GELU HARD_SWISH L2_NORMALIZATION LEAKY_RELU LOG LOGISTIC LOG_SOFTMAX "
                    "NEG QUANTIZE RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1 RSQRT SOFTMAX SQRT SQUARE TANH"))
            return inputShape(0);
        if (isAmong(type, "ADD DIV MAXIMUM MINIMUM MUL POW PRELU SQUARED_DIFFERENCE SUB"))
            return broadcast();
        if (isAmong(type, "CONV_2D DEPTHWISE_CONV_2D"))
            return convolved();
        if (isAmong(type, "AVERAGE_POOL_2D MAX_POOL_2D"))
            return pooled();
        if (isAmong(type, "MIRROR_PAD PAD PADV2"))
            return padded();
        if (isAmong(type, "DEPTH_TO_SPACE RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR SPACE_TO_DEPTH TRANSPOSE_CONV"))
            return resampled();
        if (isAmong(type, "ARG_MAX ARG_MIN MEAN REDUCE_MAX REDUCE_MIN SUM"))
            return reduced();
        if (type == "CONCATENATION")
            return concatenated();
        if (type == "RESHAPE")
            return reshaped();
        if (type == "TRANSPOSE")
            return transposed();
        if (type == "SPLIT")
            return splitEvenly();
        require(type != "FULLY_CONNECTED", "it has a weight for each value of its input");
        require(false, "npuscope cannot tell its output at another size");
        return {};
    }

    Dimensions broadcast() const
    {
        auto longer = inputShape(0);
        auto shorter = inputShape(1);
        if (longer.size() < shorter.size())
            std::swap(longer, shorter);
        const auto clash = fmt::format("it would join {} with {}", describeShape(longer), describeShape(shorter));
        auto size = longer.rbegin();
        for (auto other = shorter.rbegin(); other != shorter.rend(); ++other, ++size) {
            require(*size == *other || *size == 1 || *other == 1, clash);
            *size = std::max(*size, *other);
        }
        return longer;
    }

    /// `window` is the height and width that one output value is computed from.
    Dimensions slideWindow(const std::vector<double>& window) const
    {
        // Convolutions' and pools' options start alike: padding, then the strides across and down.
        const auto options = op().storedOptions();
        const auto source = featureMap(inputShape(0));
        auto shape = featureMap(oldOutputShape());
        for (const int axis : {1, 2}) {
            const double stride = options.scalar<std::int32_t>(3 - axis);
            const double lost = options.scalar<std::int8_t>(0) == validPadding ? window[axis - 1] - 1 : 0;
            require(stride > 0);
            require(source[axis] > lost,
                    fmt::format("its {:.0f}×{:.0f} kernel would not fit in {}×{}", window[0], window[1], source[1],
                                source[2]));
            shape[axis] = wholeSize(std::ceil((source[axis] - lost) / stride));
        }
        return shape;
    }

    Dimensions convolved() const
    {
        const auto weights = featureMap(inputShape(1));
        const int dilationAcross = op().type == "CONV_2D" ? 4 : 5;
        const auto reach = [&](int taps, int slot) {
            return (taps - 1.0) * op().storedOptions().scalar<std::int32_t>(slot, 1) + 1;
        };
        return slideWindow({reach(weights[1], dilationAcross + 1), reach(weights[2], dilationAcross)});
    }

    /// A pool over the whole of its input stays one.
    Dimensions pooled()
    {
        constexpr int poolOptions = 5;
        constexpr int widthSlot = 3;
        constexpr int heightSlot = 4;
        const auto options = op().storedOptions();
        const int height = options.scalar<std::int32_t>(heightSlot);
        const int width = options.scalar<std::int32_t>(widthSlot);
        const auto before = featureMap(storedShapeOf(input(0)));
        if (height != before[1] || width != before[2] || options.scalar<std::int8_t>(0) != validPadding)
            return slideWindow({static_cast<double>(height), static_cast<double>(width)});
        const auto source = featureMap(inputShape(0));
        op().editedOptions = EditedOptions{poolOptions, "144441", {{widthSlot, source[2]}, {heightSlot, source[1]}}};
        return oldOutputShape();
    }

    Dimensions padded() const
    {
        auto shape = inputShape(0);
        const auto before = storedShapeOf(input(0));
        const auto after = oldOutputShape();
        require(before.size() == shape.size() && after.size() == shape.size());
        for (std::size_t axis = 0; axis < shape.size(); ++axis)
            shape[axis] = wholeSize(static_cast<double>(shape[axis]) + after[axis] - before[axis]);
        return shape;
    }

    /// The output keeps its proportion to the input.
    Dimensions resampled()
    {
        const bool isConvolution = op().type == "TRANSPOSE_CONV";
        const std::size_t source = isConvolution ? 2 : 0;
        const auto before = featureMap(storedShapeOf(input(source)));
        const auto now = featureMap(inputShape(source));
        auto shape = featureMap(oldOutputShape());
        for (const int axis : {1, 2})
            shape[axis] = wholeSize(static_cast<double>(shape[axis]) * now[axis] / before[axis]);
        if (isConvolution)
            replaceConstant(0, shape);
        else if (op().type.starts_with("RESIZE"))
            replaceConstant(1, {shape[1], shape[2]});
        return shape;
    }

    Dimensions reduced() const
    {
        auto shape = inputShape(0);
        const bool keepsAxes = oldOutputShape().size() == shape.size();
        for (const int axis : constantInput(1))
            shape[axisOf(axis, shape)] = keepsAxes ? 1 : 0;
        std::erase(shape, 0);
        return shape;
    }

    Dimensions concatenated() const
    {
        auto shape = inputShape(0);
        const auto axis = axisOf(op().storedOptions().scalar<std::int32_t>(0), shape);
        for (std::size_t position = 1; position < op().inputs.size(); ++position) {
            auto other = inputShape(position);
            const auto clash = fmt::format("it would join {} with {}", describeShape(shape), describeShape(other));
            require(other.size() == shape.size(), clash);
            shape[axis] = wholeSize(static_cast<double>(shape[axis]) + other[axis]);
            other[axis] = shape[axis];
            require(other == shape, clash);
        }
        return shape;
    }

    /// The one dimension that holds the input's positions takes the change.
    Dimensions reshaped()
    {
        constexpr int reshapeOptions = 17;
        const auto before = storedShapeOf(input(0));
        const auto now = inputShape(0);
        require(before.size() == now.size());
        Dimensions changed;
        for (std::size_t axis = 0; axis < now.size(); ++axis) {
            if (before[axis] != now[axis])
                changed.push_back(before[axis]);
        }
        auto shape = oldOutputShape();
        const auto holder =
            std::ranges::find_if(shape, [&](int size) { return std::fmod(size, valueCountOf(changed)) == 0; });
        require(holder != shape.end(), "it reshapes to " + describeShape(shape));
        *holder = wholeSize(*holder * valueCountOf(now) / valueCountOf(before));
        if (op().inputs.size() > 1)
            replaceConstant(1, shape);
        if (op().storedOptions())
            op().editedOptions = EditedOptions{.kind = reshapeOptions, .layout = "o", .list = shape};
        return shape;
    }

    Dimensions transposed() const
    {
        const auto source = inputShape(0);
        auto shape = constantInput(1);
        for (auto& axis : shape)
            axis = source[axisOf(axis, source)];
        return shape;
    }

    Dimensions splitEvenly() const
    {
        auto shape = inputShape(1);
        const auto axes = constantInput(0);
        require(axes.size() == 1);
        auto& size = shape[axisOf(axes[0], shape)];
        size = wholeSize(size / static_cast<double>(op().outputs.size()));
        return shape;
    }

    EditableModel& m_model;
    std::size_t m_index = 0;
};

} // namespace

std::string scaleInputs(EditableModel& model, double factor)
{
    std::string size;
    for (const int input : model.inputs) {
        auto& shape = model.tensors[input].shape;
        const auto image = imageShapeOf(shape);
        if (!image || std::min(image->height, image->width) < shortestImageSide)
            continue;
        const std::size_t down = image->hasChannelsFirst ? 2 : 1;
        for (const auto axis : {down, down + 1})
            shape[axis] = static_cast<int>(std::lround(shape[axis] * factor));
        if (size.empty())
            size = fmt::format("{}×{}", shape[down], shape[down + 1]);
    }
    if (size.empty())
        throw cannotRewrite(fmt::format("No input is an image of {0}×{0} or more.", shortestImageSide));
    ShapeFollower(model).follow();
    return size;
}

} // namespace npuscope
