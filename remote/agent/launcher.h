#pragma once

#include "remote/agent/host_channel.h"

#include <functional>

namespace npuscope::agent {

/// Answers `launch`: runs the request's `command` until it ends, its `seconds` are over or the host says stop, and
/// forwards its `output` and the lines that it writes to a FIFO, as `trace` events. The FIFO's path is put in the
/// variable that `fifo_variable` names. A `sample_rate` adds the events of a StackSampler, and `usage` those of a
/// UsageMeter.
Json::Object launch(HostChannel& host, const Event& request, const std::string& cacheFolder,
                    const std::function<void()>& meanwhile);

} // namespace npuscope::agent
