#pragma once

#include "core/events/descriptor.h"
#include "core/events/event.h"

namespace npuscope::agent {

/// The main function of a process that starts a user's program and outlives all of its descendants, even those that
/// leave its session. SIGINT is passed on. SIGTERM, which also comes when the agent dies, kills them all.
/// It writes events to `report` whose fields say how the program ended.
int keep(const Event& request, const Descriptor& output, const Descriptor& errors, const Descriptor& report);

} // namespace npuscope::agent
