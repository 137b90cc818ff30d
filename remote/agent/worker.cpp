#include "remote/agent/worker.h"

#include "core/events/failure.h"
#include "remote/agent/facts.h"
#include "remote/agent/process.h"

#include <csignal>
#include <map>
#include <memory>
#include <thread>

#include <cmath>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace npuscope::agent {
namespace {

using namespace std::chrono_literals;

constexpr auto forwardingPeriod = 20ms;
/// Time for the inference in flight to end after Stop, so that the driver is normally left idle.
constexpr double defaultStopGraceSeconds = 0.25;

struct Unmap {
    void operator()(SharedState* state) const { munmap(state, sizeof(SharedState)); }
};

std::unique_ptr<SharedState, Unmap> mapSharedState()
{
    void* memory = mmap(nullptr, sizeof(SharedState), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        throw systemFailure("map memory");
    return std::unique_ptr<SharedState, Unmap>(new (memory) SharedState);
}

int runInChild(const Worker& worker, const std::function<void(const Worker&)>& work, bool runsExitHandlers)
{
    int status = 0;
    try {
        work(worker);
    } catch (const Failure& failure) {
        worker.send(Event("error", {{"code", failure.problem().code}, {"detail", failure.problem().cause}}));
        status = 1;
    } catch (const std::exception& exception) {
        worker.send(Event("error", {{"code", "exception"}, {"detail", exception.what()}}));
        status = 1;
    }
    worker.sendText({});
    worker.state().hasFinished = status == 0;
    // Vendor libraries' exit handlers are a known source of crashes, but TI's give the C7x's memory back.
    if (runsExitHandlers)
        std::exit(status);
    return status;
}

/// The supervisor's view of one worker's output.
class Forwarder {
public:
    Forwarder(HostChannel& host, Descriptor events, SharedState& state)
        : m_host(host)
        , m_events(std::move(events))
        , m_state(state)
    {
        fcntl(m_events.get(), F_SETFL, O_NONBLOCK);
    }

    int descriptor() const { return m_events.get(); }

    void forward()
    {
        // Samples are taken first and sent last, so that they follow the events written before them.
        std::map<std::uint32_t, Json::Array> samples;
        m_state.drain([&](Sample sample) { samples[sample.model].emplace_back(sample.nanoseconds); });

        errno = 0;
        constexpr std::size_t pipeCapacity = 1U << 20U;
        const auto bytes = m_events ? m_events.readUpTo(pipeCapacity) : "";
        if (bytes.empty() && errno != EAGAIN)
            m_events.close();
        m_decoder.feed(bytes);
        while (const auto event = m_decoder.next())
            m_host.send(*event);
        for (auto& [model, nanoseconds] : samples)
            m_host.send(Event("samples",
                              {{"model", model},
                               {"ns", std::move(nanoseconds)},
                               {"sent_ns", std::chrono::nanoseconds(Clock::now().time_since_epoch()).count()}}));
    }

private:
    HostChannel& m_host;
    Descriptor m_events;
    SharedState& m_state;
    EventDecoder m_decoder;
};

class Watchdog {
public:
    Watchdog(const Event& request, const SharedState& state)
        : m_loadLimit(request["load_timeout"].number().value_or(60))
        , m_stepLimit(request["timeout"].number().value_or(60))
        , m_state(state)
    {
    }

    double limitSeconds() const { return m_state.loading ? m_loadLimit : m_stepLimit; }

    bool hasFired()
    {
        if (const auto steps = m_state.steps.load(); steps != m_steps) {
            m_steps = steps;
            m_lastStep = Clock::now();
        }
        return std::chrono::duration<double>(Clock::now() - m_lastStep).count() > limitSeconds();
    }

private:
    double m_loadLimit;
    double m_stepLimit;
    const SharedState& m_state;
    std::uint64_t m_steps = 0;
    Clock::time_point m_lastStep = Clock::now();
};

Json::Object outcomeOf(int status)
{
    if (WIFSIGNALED(status))
        return {{"outcome", "crashed"}, {"signal", WTERMSIG(status)}};
    if (WEXITSTATUS(status) != 0)
        return {{"outcome", "failed"}, {"exit_status", WEXITSTATUS(status)}};
    return {{"outcome", "ok"}};
}

} // namespace

void Worker::send(Event event) const
{
    event.fields.set("model", m_state.model.load());
    m_events.writeAll(encode(event));
}

std::size_t Worker::sendText(const Json::Object& tags) const
{
    std::size_t size = 0;
    for (auto& event : m_text.take(tags)) {
        size += event.payload.size();
        send(std::move(event));
    }
    return size;
}

Json::Object superviseWorker(HostChannel& host, const Event& request, const std::function<void(const Worker&)>& work,
                             const std::function<void(bool isInferring)>& meanwhile)
{
    const auto state = mapSharedState();
    const VendorText text;
    const auto processorTimesBefore = firstLineOf("/proc/stat");
    Pipe events;
    Child child([&] {
        host.closeInChild();
        events.readEnd.close();
        text.capture();
        return runInChild(Worker(events.writeEnd, *state, text), work, request["orderly_exit"].flag());
    });
    events.writeEnd.close();

    const auto stopGrace =
        std::chrono::milliseconds(std::lround(1000 * request["stop_grace"].number().value_or(defaultStopGraceSeconds)));
    Forwarder forwarder(host, std::move(events.readEnd), *state);
    Watchdog watchdog(request, *state);
    auto stopDeadline = Clock::time_point::max();
    bool hung = false;
    try {
        while (!child.hasEnded() && !hung && Clock::now() < stopDeadline) {
            const auto wait = forwarder.descriptor() < 0 ? 2ms : forwardingPeriod;
            const auto interruption = host.receive(wait, forwarder.descriptor());
            if (interruption && interruption->type == "stop" && !state->stopRequested.exchange(true))
                stopDeadline = Clock::now() + stopGrace;
            forwarder.forward();
            if (meanwhile)
                meanwhile(!state->loading && !state->hasFinished);
            hung = watchdog.hasFired();
        }
    } catch (const HostGone&) {
        state->stopRequested = true;
        child.waitFor(stopGrace);
        throw;
    }

    Json done = outcomeOf(child.kill());
    forwarder.forward();
    for (const auto& event : text.take({{"model", state->model.load()}}))
        host.send(event);

    if (state->stopRequested)
        done = Json::Object{{"outcome", "stopped"}};
    else if (state->hasFinished)
        done = Json::Object{{"outcome", "ok"}};
    else if (hung)
        done = Json::Object{{"outcome", "hung"}, {"seconds", watchdog.limitSeconds()}};
    done.set("proc_stat", Json::Array{processorTimesBefore, firstLineOf("/proc/stat")})
        .set("own_seconds", child.processorSeconds());
    return done.set("model", state->model.load()).set("loading", state->loading.load()).members();
}

} // namespace npuscope::agent
