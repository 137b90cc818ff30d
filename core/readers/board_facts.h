#pragma once

#include "core/events/event.h"
#include "core/run/board_info.h"

namespace npuscope {

/// Asks the agent for what readBoardFacts() needs.
Event boardFactsRequest();
/// Drops what must not be stored: some boards put their serial number in /proc/cpuinfo.
Json withoutPrivateFacts(Json facts);
BoardInfo readBoardFacts(const Json& facts);

RuntimeInfo readRuntimeFacts(const Json& facts);

} // namespace npuscope
