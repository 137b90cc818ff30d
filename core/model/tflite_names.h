#pragma once

#include <string>

namespace npuscope {

/// "CONV_2D" for the builtin operator code 3.
std::string builtinOperatorName(int code);
/// "float32" for the file format's tensor type 0.
std::string tensorTypeName(int type);

} // namespace npuscope
