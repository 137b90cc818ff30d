#pragma once

#include "core/model/model_info.h"

namespace npuscope {

namespace tflite {
struct Model;
struct Operator;
} // namespace tflite

/// Sets the node's kernel, stride, dilation, activation, MACs and called operators. It has its type and output shape.
/// `operands` are the shapes of all that the operator reads, its weights included.
void readOptions(NodeInfo& node, const tflite::Model& model, const tflite::Operator& op,
                 const std::vector<std::vector<int>>& operands);

} // namespace npuscope
