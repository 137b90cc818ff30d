#pragma once

#include "core/run/node_profile.h"

#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

bool looksLikeOrtProfile(std::string_view text);

/// A run that is cut off is left out.
NodeProfile readOrtProfile(std::string_view text);

} // namespace npuscope
