#pragma once

#include "core/run/system_log.h"

#include <map>

namespace npuscope {

/// What a traced application and the board's cores were using. A point's x is in ns on the calls' clock.
struct UsageLog {
    /// In %, over the time since the point before, by the core's number.
    std::map<std::uint64_t, std::vector<Point>> coreLoads;
    /// The resident bytes of all the application's processes.
    std::vector<Point> memory;
    std::map<std::uint64_t, ProcessorTicks> lastTicks;

    /// Adds a `usage` event.
    void read(const Event& event);
};

} // namespace npuscope
