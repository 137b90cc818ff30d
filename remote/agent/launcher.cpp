#include "remote/agent/launcher.h"

#include "core/events/limits.h"
#include "remote/agent/keeper.h"
#include "remote/agent/process.h"
#include "remote/agent/usage_meter.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

namespace npuscope::agent {
namespace {

using namespace std::chrono_literals;

/// The pipe is large, so that a program need not wait for the agent to read it.
constexpr std::size_t pipeBytes = limits::mebibyte;
constexpr auto interruptGrace = 3s;

void makeRoomy(const Descriptor& pipe)
{
    fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
    fcntl(pipe.get(), F_SETPIPE_SZ, static_cast<int>(pipeBytes));
}

/// Forwards a stream up to a limit, and of a flood beyond that only its end.
class OutputStream {
public:
    explicit OutputStream(const char* name)
        : m_name(name)
    {
        makeRoomy(pipe.readEnd);
    }

    Pipe pipe;
    std::size_t droppedBytes = 0;

    std::size_t forward(HostChannel& host)
    {
        constexpr auto limit = 8 * limits::mebibyte;
        constexpr std::size_t tailBytes = 16384;
        auto bytes = pipe.readEnd.readUpTo(pipeBytes);
        const auto size = bytes.size();
        if (m_sentBytes < limit) {
            send(host, std::move(bytes));
        } else {
            m_tail += bytes;
            const auto excess = m_tail.size() - std::min(m_tail.size(), tailBytes);
            m_tail.erase(0, excess);
            droppedBytes += excess;
        }
        return size;
    }

    void finish(HostChannel& host) { send(host, std::move(m_tail)); }

private:
    void send(HostChannel& host, std::string bytes)
    {
        m_sentBytes += bytes.size();
        if (!bytes.empty())
            host.send(Event("output", {{"stream", m_name}}, std::move(bytes)));
    }

    const char* m_name;
    std::size_t m_sentBytes = 0;
    std::string m_tail;
};

/// Open for writing too, so that it never reads as ended and a writer never waits to open it.
class TraceFifo {
public:
    explicit TraceFifo(const std::string& cacheFolder)
        : path(cacheFolder + "/trace-" + std::to_string(getpid()))
    {
        unlink(path.c_str());
        if (mkfifo(path.c_str(), 0600) == 0)
            m_file = Descriptor(open(path.c_str(), O_RDWR | O_CLOEXEC));
        if (!m_file)
            throw systemFailure("create " + path);
        makeRoomy(m_file);
    }
    ~TraceFifo() { unlink(path.c_str()); }

    const std::string path;

    /// Only whole lines are forwarded.
    std::size_t forward(HostChannel& host)
    {
        m_unsent += m_file.readUpTo(pipeBytes);
        const auto size = m_unsent.size() > limits::lineBytes ? m_unsent.size() : m_unsent.rfind('\n') + 1;
        if (size > 0)
            host.send(Event("trace", {}, m_unsent.substr(0, size)));
        m_unsent.erase(0, size);
        return size;
    }

private:
    Descriptor m_file;
    std::string m_unsent;
};

/// Passes on the events that the keeper's sampler writes.
class SamplerPipe {
public:
    SamplerPipe()
    {
        makeRoomy(pipe.readEnd);
        makeRoomy(pipe.writeEnd);
    }

    Pipe pipe;

    void forward(HostChannel& host)
    {
        m_decoder.feed(pipe.readEnd.readUpTo(pipeBytes));
        while (const auto event = m_decoder.next())
            host.send(*event);
    }

private:
    EventDecoder m_decoder;
};

/// Killing the keeper outright would leave the program's descendants running.
struct KeeperDismissal {
    const Child& keeper;

    ~KeeperDismissal()
    {
        for (const int number : {SIGINT, SIGTERM}) {
            keeper.signal(number);
            keeper.waitFor(number == SIGINT ? 1s : 4s);
        }
    }
};

} // namespace

Json::Object launch(HostChannel& host, const Event& request, const std::string& cacheFolder,
                    const std::function<void()>& meanwhile)
{
    TraceFifo trace(cacheFolder);
    OutputStream output("stdout");
    OutputStream errors("stderr");
    SamplerPipe stacks;
    const Pipe report;
    makeRoomy(report.readEnd);
    const Child keeper([&] {
        host.closeInChild();
        setenv(request["fifo_variable"].text().c_str(), trace.path.c_str(), 1);
        return keep(request, {output.pipe.writeEnd, errors.pipe.writeEnd, report.writeEnd, stacks.pipe.writeEnd});
    });
    const KeeperDismissal dismissal{keeper};
    UsageMeter usage(keeper.id());

    const auto start = Clock::now();
    const auto seconds = request["seconds"].number();
    const auto forward = [&] {
        stacks.forward(host);
        return trace.forward(host) + output.forward(host) + errors.forward(host);
    };
    Json done = Json::Object{{"outcome", "ok"}};
    auto killAt = Clock::time_point::max();
    while (!keeper.hasEnded()) {
        const auto interruption = host.receive(forward() > pipeBytes / 4 ? 0ms : 20ms);
        meanwhile();
        if (request["usage"].flag())
            usage.sendIfDue(host);
        const bool isStop = interruption && interruption->type == "stop";
        if (!done.has("interrupted")
            && (isStop || (seconds && std::chrono::duration<double>(Clock::now() - start).count() >= *seconds))) {
            done.set("interrupted", true)
                .set("interrupted_ns", std::chrono::nanoseconds(Clock::now().time_since_epoch()).count())
                .set("outcome", isStop ? "stopped" : "ok");
            keeper.signal(SIGINT);
            killAt = Clock::now() + interruptGrace;
        }
        if (Clock::now() >= killAt)
            keeper.signal(SIGTERM);
    }
    forward();
    output.finish(host);
    errors.finish(host);

    EventDecoder decoder;
    decoder.feed(report.readEnd.readUpTo(pipeBytes));
    while (const auto event = decoder.next()) {
        for (const auto& [key, value] : event->fields.members())
            done.set(key, value);
    }
    return done.set("dropped_bytes", output.droppedBytes + errors.droppedBytes).members();
}

} // namespace npuscope::agent
