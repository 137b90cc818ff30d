#pragma once

#include "core/model/custom_content.h"
#include "core/model/model_info.h"
#include "core/run/metrics.h"

/// What a TFLite file that Vela compiled says by itself.
namespace npuscope {

/// Adds its `ethos-u` operators and Vela's version. False if an operator is damaged.
bool readVelaContent(const CustomContent& content, ModelInfo& model);

/// Vela's name for the NPU that it is compiled for; empty if that cannot be read.
std::string npuIdOf(const ModelInfo& compiled);

/// Its weights, its working memories and its MACs.
Metrics compiledModelMetrics(const ModelInfo& compiled);

} // namespace npuscope
