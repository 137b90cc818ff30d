#pragma once

#include "core/accelerators/ethos/npu_layers.h"

namespace npuscope {

/// The original with each operator's partition; or without it, the compiled model with its NPU operators replaced by
/// what their command streams do; or failing that, the run's own model, which may be null.
std::shared_ptr<const ModelInfo> ethosSourceModel(const Run& run, const NpuProgram& program);

} // namespace npuscope
