#include "tests/boards/cable.h"

#include <netinet/in.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <vector>

namespace npuscope::test {
namespace {

sockaddr_in loopback(int port)
{
    return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
}

} // namespace

Cable::Cable(int boardPort)
    : m_boardPort(boardPort)
    , m_listener(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0))
{
    auto own = loopback(0);
    socklen_t size = sizeof own;
    auto* generic = reinterpret_cast<sockaddr*>(&own);
    if (bind(m_listener.get(), generic, size) != 0 || listen(m_listener.get(), 4) != 0
        || getsockname(m_listener.get(), generic, &size) != 0)
        throw std::runtime_error("no free port on loopback");
    m_port = ntohs(own.sin_port);
    m_thread = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

void Cable::serve(const std::stop_token& stop)
{
    std::vector<Descriptor> frozen;
    while (!stop.stop_requested()) {
        if (pollfd waiting{m_listener.get(), POLLIN, 0}; poll(&waiting, 1, 10) <= 0)
            continue;
        Descriptor host(accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        ++m_connections;
        Descriptor board(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        if (const auto target = loopback(m_boardPort);
            connect(board.get(), reinterpret_cast<const sockaddr*>(&target), sizeof target) == 0)
            relay(host, board, stop);
        if (m_sentBytes >= m_freezeAt.exchange(SIZE_MAX)) {
            frozen.push_back(std::move(host));
            frozen.push_back(std::move(board));
        }
        m_cutAt = SIZE_MAX;
    }
}

void Cable::relay(const Descriptor& host, const Descriptor& board, const std::stop_token& stop)
{
    std::array<char, 16384> block{};
    while (!stop.stop_requested() && m_sentBytes < m_freezeAt && m_sentBytes < m_cutAt) {
        std::array<pollfd, 2> ends{{{host.get(), POLLIN, 0}, {board.get(), POLLIN, 0}}};
        poll(ends.data(), ends.size(), 5);
        for (const bool isFromHost : {true, false}) {
            if (ends[isFromHost ? 0 : 1].revents == 0)
                continue;
            const auto count = read((isFromHost ? host : board).get(), block.data(), block.size());
            if (count <= 0 || !(isFromHost ? board : host).writeAll({block.data(), static_cast<std::size_t>(count)}))
                return;
            if (isFromHost) {
                m_sentBytes += count;
                std::this_thread::sleep_for(std::chrono::microseconds(1'000'000 * count / m_bytesPerSecond));
            }
        }
    }
}

} // namespace npuscope::test
