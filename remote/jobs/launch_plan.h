#pragma once

#include "core/run/launch.h"
#include "core/run/supplied_facts.h"
#include "remote/jobs/board.h"

namespace npuscope {

struct LaunchPlan {
    /// The agent's `launch` request.
    Event request;
    /// What the launch itself says about its source of frames.
    SuppliedFacts source;
};

/// Puts on the board what the launch needs, and works out its command and environment. Throws Failure.
LaunchPlan planLaunch(const Launch& launch, Board& board, const JobContext& context);

/// The launch's own name, or else that of its script or config. Throws BadInput for one that cannot be started.
std::string launchName(const Launch& launch);

} // namespace npuscope
