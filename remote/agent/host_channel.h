#pragma once

#include "core/events/descriptor.h"
#include "core/events/event.h"

#include <chrono>

namespace npuscope::agent {

using Clock = std::chrono::steady_clock;

/// Thrown when the host has closed the connection or fallen silent. It unwinds the agent to its exit.
struct HostGone { };

/// The agent's end of the protocol. It keeps heartbeats going both ways whenever it is used.
class HostChannel {
public:
    /// Moves the protocol off descriptors 0 and 1, where a library could read or print.
    HostChannel();

    void greet();
    void send(const Event& event);
    /// Waits up to `timeout` for a request. Returns early, perhaps empty, when `wakeUp` becomes readable.
    std::optional<Event> receive(std::chrono::milliseconds timeout, int wakeUp = -1);
    /// For long work that expects no request.
    void keepAlive();
    /// A child must not hold the connection open after the agent has gone.
    void closeInChild();

private:
    void write(std::string_view bytes);
    std::optional<Event> nextRequest();

    Descriptor m_input;
    Descriptor m_output;
    EventDecoder m_decoder;
    Clock::time_point m_lastHeard = Clock::now();
    Clock::time_point m_lastSent = Clock::now();
};

} // namespace npuscope::agent
