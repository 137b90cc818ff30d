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

// For the accelerator families, which read their own part of the facts.

/// A file's text without the space around it; empty if the board lacks the file.
std::string fileText(const Json& facts, std::string_view path);
/// The entries of the device tree's `compatible` list, such as "fsl,imx93".
std::vector<std::string> compatibleEntries(const Json& facts);
/// The first library of that file name; empty if the board has none.
std::string libraryCalled(const Json& facts, const std::string& fileName);

enum class DeviceAccess { Missing, Denied, Allowed };
DeviceAccess accessTo(const Json& facts, const std::string& device);

} // namespace npuscope
