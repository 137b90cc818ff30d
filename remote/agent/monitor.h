#pragma once

#include "remote/agent/host_channel.h"
#include "remote/agent/process.h"

namespace npuscope::agent {

/// Samples the board's load, temperatures and clocks until it is destroyed. It has a process of its own, because
/// reading TI's loads takes vendor code.
class Monitor {
public:
    /// The request has `files` and `slow_files`, which are patterns, `period` in seconds, and perhaps `ti`.
    Monitor(HostChannel& host, const Event& request);
    ~Monitor();

    /// Sends the events that have gathered. A sample is marked `inferring` if that held at every call since the last.
    void forward(bool isInferring);

private:
    HostChannel& m_host;
    Pipe m_events;
    Child m_child;
    EventDecoder m_decoder;
    bool m_wasInferring = false;
};

} // namespace npuscope::agent
