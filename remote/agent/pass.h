#pragma once

#include "remote/agent/worker.h"

namespace npuscope::agent {

/// Carries out a `pass` request in a worker: loads its models, warms them up, then times them in turn.
void runPass(const Worker& worker, const Event& request);

} // namespace npuscope::agent
