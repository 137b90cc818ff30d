#include "remote/agent/host_channel.h"

#include "core/events/protocol.h"

#include <array>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace npuscope::agent {

HostChannel::HostChannel()
    : m_input(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3))
    , m_output(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3))
{
    const Descriptor nothing(open("/dev/null", O_RDWR));
    dup2(nothing.get(), STDIN_FILENO);
    dup2(nothing.get(), STDOUT_FILENO);
    // A blocking write to a frozen connection would keep the agent, and the NPU, for ever.
    fcntl(m_output.get(), F_SETFL, fcntl(m_output.get(), F_GETFL) | O_NONBLOCK);
    // With room for several chunks of an upload, the SSH server goes on decrypting while one is hashed and stored.
    fcntl(m_input.get(), F_SETPIPE_SZ, static_cast<int>(4 * protocol::chunkBytes));
}

void HostChannel::greet()
{
    write("\n" + std::string(protocol::greeting) + std::to_string(protocol::version) + "\n");
}

void HostChannel::send(const Event& event)
{
    write(encode(event));
}

void HostChannel::write(std::string_view bytes)
{
    constexpr auto patience = static_cast<int>(std::chrono::milliseconds(protocol::agentPatience).count());
    while (!bytes.empty()) {
        const auto written = ::write(m_output.get(), bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
            continue;
        }
        pollfd output{m_output.get(), POLLOUT, 0};
        if ((errno != EAGAIN && errno != EINTR) || poll(&output, 1, patience) == 0)
            throw HostGone{};
    }
    m_lastSent = Clock::now();
}

void HostChannel::keepAlive()
{
    if (Clock::now() - m_lastSent >= protocol::heartbeatPeriod)
        send(Event("heartbeat"));
}

std::optional<Event> HostChannel::nextRequest()
{
    auto event = m_decoder.next();
    while (event && event->type == "heartbeat")
        event = m_decoder.next();
    return event;
}

std::optional<Event> HostChannel::receive(std::chrono::milliseconds timeout, int wakeUp)
{
    keepAlive();
    if (auto request = nextRequest())
        return request;

    std::array<pollfd, 2> waits{{{m_input.get(), POLLIN, 0}, {wakeUp, POLLIN, 0}}};
    poll(waits.data(), waits.size(), static_cast<int>(timeout.count()));
    if (waits[0].revents != 0) {
        std::array<char, 65536> block{};
        const auto count = read(m_input.get(), block.data(), block.size());
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
            throw HostGone{};
        if (count > 0) {
            m_decoder.feed({block.data(), static_cast<std::size_t>(count)});
            m_lastHeard = Clock::now();
        }
    }
    if (Clock::now() - m_lastHeard > protocol::agentPatience)
        throw HostGone{};
    return nextRequest();
}

void HostChannel::closeInChild()
{
    m_input.close();
    m_output.close();
}

} // namespace npuscope::agent
