#include "remote/agent/monitor.h"

#include "remote/agent/facts.h"
#include "remote/agent/ti_load.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>

namespace npuscope::agent {
namespace {

/// Reading a temperature or a clock can take a message to the system controller.
constexpr int slowDivisor = 10;

struct WatchedFile {
    Descriptor file;
    bool isSlow = false;

    /// The kernel writes these files afresh for a read from their start.
    std::string firstLine() const
    {
        std::array<char, 256> block{};
        const auto count = std::max<ssize_t>(pread(file.get(), block.data(), block.size(), 0), 0);
        const std::string_view text(block.data(), static_cast<std::size_t>(count));
        return std::string(text.substr(0, text.find('\n')));
    }
};

/// Ends when the reader closes its end.
int sampleUntilClosed(const Descriptor& events, const Event& request)
{
    std::vector<WatchedFile> files;
    Json::Array paths;
    for (const auto* key : {"files", "slow_files"}) {
        for (const auto& pattern : request[key].texts()) {
            for (const auto& path : expand(pattern)) {
                files.push_back({Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)), *key == 's'});
                paths.emplace_back(withoutSysroot(path));
            }
        }
    }
    events.writeAll(encode(Event("system_files", {{"paths", std::move(paths)}})));
    TiLoad ti(request["ti"]);

    const std::chrono::duration<double> period(request["period"].number().value_or(0.1));
    const auto start = Clock::now();
    for (std::int64_t round = 0;; ++round) {
        Json::Array lines;
        for (const auto& file : files)
            lines.push_back(file.isSlow && round % slowDivisor != 0 ? Json() : Json(file.firstLine()));
        const auto elapsed = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start);
        Event sample("system", {{"ms", elapsed.count()}, {"lines", std::move(lines)}});
        if (round > 0)
            ti.addTo(sample.fields);
        // While nobody forwards, the pipe fills and samples are lost; a write this small is whole or nothing.
        events.writeAll(encode(sample));
        pollfd closed{events.get(), 0, 0};
        if (poll(&closed, 1, static_cast<int>(period.count() * 1000)) > 0)
            return 0;
    }
}

} // namespace

Monitor::Monitor(HostChannel& host, const Event& request)
    : m_host(host)
    , m_child([&] {
        host.closeInChild();
        // Only the pipe stays open: a copy of the lock's descriptor would keep the board locked.
        const Descriptor events(dup2(m_events.writeEnd.get(), STDIN_FILENO));
        dup2(STDOUT_FILENO, STDERR_FILENO);
        closefrom(STDERR_FILENO + 1);
        fcntl(events.get(), F_SETFL, O_NONBLOCK);
        return sampleUntilClosed(events, request);
    })
{
    m_events.writeEnd.close();
    fcntl(m_events.readEnd.get(), F_SETFL, O_NONBLOCK);
}

Monitor::~Monitor()
{
    m_events.readEnd.close();
    m_child.waitFor(std::chrono::seconds(1));
}

void Monitor::forward(bool isInferring)
{
    constexpr std::size_t pipeCapacity = 1U << 16U;
    m_decoder.feed(m_events.readEnd.readUpTo(pipeCapacity));
    m_wasInferring &= isInferring;
    while (auto event = m_decoder.next()) {
        if (std::exchange(m_wasInferring, isInferring))
            event->fields.set("inferring", true);
        m_host.send(*event);
    }
}

} // namespace npuscope::agent
