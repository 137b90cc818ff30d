#pragma once

#include <string>

namespace npuscope {

enum class OperatorKind {
    /// With fully connected layers and matrix products.
    Convolution,
    Depthwise,
    Pooling,
    Activation,
    Elementwise,
    /// It only moves, pads or converts data.
    Movement,
    Other
};

/// The runtimes, the compilers and the command stream each spell the operators in their own way.
OperatorKind kindOfOperator(const std::string& type);

} // namespace npuscope
