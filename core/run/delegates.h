#pragma once

#include "core/run/layer.h"

namespace npuscope {

/// What a TFLite delegate or an ONNX Runtime provider runs on, from its name, the type of its nodes or the path of its
/// library. An empty name stands for the runtime's own kernels. One that is not known gives Placement::Delegate.
Placement placementOfDelegate(std::string_view name);

} // namespace npuscope
