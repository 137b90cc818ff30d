#pragma once

#include <string>

namespace npuscope {

/// The same JSON, with the characters that could drive a terminal written as escapes.
std::string withControlsEscaped(const std::string& json);

} // namespace npuscope
