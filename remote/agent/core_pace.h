#pragma once

#include "core/events/event.h"

namespace npuscope::agent {

/// A `pace` event: the time of two fixed loops, which shows how fast this core is running just now. `serial_ns` follows
/// its clock, and `parallel_ns` also whatever shares the core. It takes well under a millisecond.
Event measureCorePace();

} // namespace npuscope::agent
