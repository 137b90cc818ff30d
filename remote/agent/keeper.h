#pragma once

#include "core/events/descriptor.h"
#include "core/events/event.h"

namespace npuscope::agent {

/// The write ends that a keeper is given.
struct KeeperPipes {
    const Descriptor& output;
    const Descriptor& errors;
    /// Gets events whose fields say how the program ended.
    const Descriptor& report;
    /// Gets the sampler's events. It must not block.
    const Descriptor& stacks;
};

/// The main function of a process that starts a user's program and outlives all of its descendants, even those that
/// leave its session. SIGINT is passed on. SIGTERM, which also comes when the agent dies, kills them all.
/// With a `sample_rate`, it samples the stacks of their Pythons meanwhile.
int keep(const Event& request, const KeeperPipes& pipes);

} // namespace npuscope::agent
