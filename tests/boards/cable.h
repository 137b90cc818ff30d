#pragma once

#include "core/events/descriptor.h"

#include <atomic>
#include <thread>

namespace npuscope::test {

/// The network between the host and a test board: a relay on loopback, for one connection at a time, that can fail.
class Cable {
public:
    explicit Cable(int boardPort);

    int port() const { return m_port; }
    std::string address() const { return "root@127.0.0.1:" + std::to_string(m_port); }

    /// Closes both ends of the connection in hand, once the host has sent that many more bytes.
    void cut(std::size_t afterBytes = 0) { m_cutAt = m_sentBytes + afterBytes; }
    /// Nothing more passes on the connection in hand, and neither end is told.
    void freeze(std::size_t afterBytes = 0) { m_freezeAt = m_sentBytes + afterBytes; }
    /// Slows what the host sends.
    void throttle(std::size_t bytesPerSecond) { m_bytesPerSecond = bytesPerSecond; }

    /// What has passed from the host to the board.
    std::size_t sentBytes() const { return m_sentBytes; }
    int connections() const { return m_connections; }

private:
    void serve(const std::stop_token& stop);
    void relay(const Descriptor& host, const Descriptor& board, const std::stop_token& stop);

    int m_boardPort;
    int m_port = 0;
    Descriptor m_listener;
    std::atomic<std::size_t> m_sentBytes = 0;
    std::atomic<std::size_t> m_cutAt = SIZE_MAX;
    std::atomic<std::size_t> m_freezeAt = SIZE_MAX;
    std::atomic<std::size_t> m_bytesPerSecond = SIZE_MAX;
    std::atomic<int> m_connections = 0;
    std::jthread m_thread;
};

} // namespace npuscope::test
