#pragma once

#include "core/model/onnx_message.h"

namespace npuscope::onnx {

/// Adds the graph's nodes to a model that has its inputs and outputs, with their structure unless there are too many.
void readNodes(const Message& graph, ModelInfo& model);

} // namespace npuscope::onnx
