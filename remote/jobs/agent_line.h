#pragma once

#include "core/events/event.h"
#include "remote/link/link.h"

#include <mutex>
#include <thread>

namespace npuscope {

/// The streams to and from an agent, with their heartbeats. While its owner is busy with other things, a thread of
/// its own goes on sending and listening, so that neither end takes the host's work for the other's silence.
class AgentLine {
public:
    explicit AgentLine(std::unique_ptr<Process> process);

    void send(const Event& event);
    /// Whether the link has yet to take some of what was sent.
    bool hasUnsent();
    /// What has arrived, after up to `wait`; it may be nothing. Throws ConnectionLost.
    std::string receive(std::chrono::milliseconds wait);

private:
    using Clock = std::chrono::steady_clock;

    void standIn(const std::stop_token& stop);
    void transfer(std::chrono::milliseconds wait);
    bool writeSome();

    /// Guards all that follows.
    std::mutex m_mutex;
    std::unique_ptr<Process> m_process;
    std::string m_unsent;
    std::string m_received;
    Clock::time_point m_lastSent = Clock::now();
    Clock::time_point m_lastListened = Clock::now();
    Clock::duration m_silence{};
    std::jthread m_standIn;
};

} // namespace npuscope
