#pragma once

#include "core/events/json.h"
#include "core/run/board_info.h"

namespace npuscope {

/// What is known about a board, as labels and values for people.
std::vector<std::pair<std::string, std::string>> boardFields(const BoardInfo& board, const RuntimeInfo& runtime,
                                                             const RuntimeInfo& otherRuntime);

Json toJson(const BoardInfo& board, const RuntimeInfo& runtime);

} // namespace npuscope
