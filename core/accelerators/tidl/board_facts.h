#pragma once

#include "core/events/event.h"
#include "core/run/board_info.h"

namespace npuscope {

/// What more to ask of a board that has turned out to be one of TI's. The answer goes into its facts as `ti`.
Event tiFactsRequest();

/// Prints the clocks and the demo's state, and changes nothing. Its output goes into those facts as `status`.
constexpr const char* tiStatusScript = "PATH=$PATH:/usr/sbin:/sbin; k3conf dump processor | grep C7; "
                                       "echo \"demo=$(systemctl is-active edgeai-init.service)\"";
constexpr const char* stopDemoScript = "systemctl stop edgeai-init.service";
constexpr const char* startDemoScript = "systemctl start edgeai-init.service";

TiInfo readTiFacts(const TiChip& chip, const Json& facts);

/// The first running C7x's clock in the output of `k3conf dump processor`.
std::optional<double> readC7xClock(std::string_view text);

} // namespace npuscope
