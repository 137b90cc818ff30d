#pragma once

#include "core/run/layer.h"

namespace npuscope {

/// Stands for the delegate or provider of a log that does not say whether there was one.
inline constexpr const char* unnamedDelegate = "not named in the log";

/// What a TFLite delegate or an ONNX Runtime provider runs on, from its name, the type of its nodes or the path of its
/// library. An empty name stands for the runtime's own kernels. One that is not known gives Placement::Delegate.
Placement placementOfDelegate(std::string_view name);

} // namespace npuscope
