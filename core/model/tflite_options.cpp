#include "core/model/tflite_options.h"

#include "core/text/strings.h"

#include <tflite_generated.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

std::string activationName(int code)
{
    constexpr std::array names{"", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT"};
    return code >= 0 && std::cmp_less(code, names.size()) ? names.at(code) : "activation " + std::to_string(code);
}

template <typename Options>
void takeActivation(NodeInfo& node, const Options* options)
{
    if (options)
        node.activation = activationName(options->activation());
}

template <typename Options>
void takeWindow(NodeInfo& node, const Options* options)
{
    if (!options)
        return;
    takeActivation(node, options);
    node.stride = {options->stride_h(), options->stride_w()};
    if constexpr (requires { options->dilation_h(); }) {
        if (options->dilation_h() > 1 || options->dilation_w() > 1)
            node.dilation = {options->dilation_h(), options->dilation_w()};
    }
    if constexpr (requires { options->filter_h(); })
        node.kernel = {options->filter_h(), options->filter_w()};
}

int operatorsIn(const tflite::Model& model, int subgraph)
{
    if (subgraph < 0 || std::cmp_greater_equal(subgraph, model.subgraphs()->size()))
        return 0;
    const auto* operators = model.subgraphs()->Get(static_cast<flatbuffers::uoffset_t>(subgraph))->operators();
    return operators ? static_cast<int>(operators->size()) : 0;
}

int calledOperatorsOf(const tflite::Model& model, const tflite::Operator& op)
{
    if (const auto* branch = op.options_as_If())
        return operatorsIn(model, branch->then_subgraph()) + operatorsIn(model, branch->else_subgraph());
    if (const auto* loop = op.options_as_While())
        return operatorsIn(model, loop->condition_subgraph()) + operatorsIn(model, loop->body_subgraph());
    const auto* once = op.options_as_CallOnce();
    return once ? operatorsIn(model, once->subgraph()) : 0;
}

/// A convolution's weights are output channels × height × width × input channels.
std::optional<double> tfliteMacs(const NodeInfo& node, const tflite::Operator& op,
                                 const std::vector<std::vector<int>>& operands)
{
    const auto& type = node.type;
    const auto outputs = elementsIn(node.outputShape);
    const auto weights = operands.size() > 1 ? operands[1] : std::vector<int>{};
    if (weights.size() == 4) {
        const double taps = static_cast<double>(weights[1]) * weights[2];
        if (type == "CONV_2D" && outputs)
            return *outputs * taps * weights[3];
        if (type == "DEPTHWISE_CONV_2D" && outputs)
            return *outputs * taps;
        if (type == "TRANSPOSE_CONV" && operands.size() > 2)
            return elementsIn(operands[2]).value_or(0) * taps * weights[0];
    }
    if (type == "FULLY_CONNECTED" && outputs && weights.size() == 2)
        return *outputs * weights[1];
    if (type == "BATCH_MATMUL" && outputs && !operands.empty() && operands[0].size() >= 2) {
        const auto* options = op.options_as_BatchMatMul();
        return *outputs * operands[0].end()[options && options->adjoint_left() ? -2 : -1];
    }
    constexpr std::array multiplying{"CONV", "FULLY", "MATMUL", "LSTM", "RNN", "SVDF"};
    if (node.calledOperators > 0 || std::ranges::any_of(multiplying, [&](auto part) { return contains(type, part); }))
        return std::nullopt;
    return 0;
}

} // namespace

void readOptions(NodeInfo& node, const tflite::Model& model, const tflite::Operator& op,
                 const std::vector<std::vector<int>>& operands)
{
    takeWindow(node, op.options_as_Convolution());
    takeWindow(node, op.options_as_Depthwise());
    takeWindow(node, op.options_as_Pooling());
    takeWindow(node, op.options_as_TransposeConvolution());
    takeActivation(node, op.options_as_FullyConnected());
    takeActivation(node, op.options_as_Concatenation());
    takeActivation(node, op.options_as_Add());
    takeActivation(node, op.options_as_Mul());
    takeActivation(node, op.options_as_Sub());
    takeActivation(node, op.options_as_Div());
    if (!node.stride.empty() && node.kernel.empty() && operands.size() > 1 && operands[1].size() == 4)
        node.kernel = {operands[1][1], operands[1][2]};
    node.calledOperators = calledOperatorsOf(model, op);
    node.macs = tfliteMacs(node, op, operands);
}

} // namespace npuscope
