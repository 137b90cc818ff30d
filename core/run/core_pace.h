#pragma once

namespace npuscope {

/// The times of the agent's two fixed loops, in ns. They show how fast the processor was running.
struct CorePace {
    /// Follows the core's clock.
    double serial = 0;
    /// Follows the clock, and whatever shares the core.
    double parallel = 0;
};

} // namespace npuscope
