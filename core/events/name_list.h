#pragma once

#include <string>
#include <string_view>
#include <vector>

/// File names and a command's words are any bytes, which JSON cannot hold, so they travel as an event's payload.
namespace npuscope {

/// Each name is followed by a zero byte.
std::string packNames(const std::vector<std::string>& names);
std::vector<std::string> unpackNames(std::string_view payload);

} // namespace npuscope
