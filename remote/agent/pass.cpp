#include "remote/agent/pass.h"

#include "core/events/failure.h"
#include "core/events/limits.h"
#include "remote/agent/core_pace.h"
#include "remote/agent/runtime.h"

#include <algorithm>
#include <thread>

namespace npuscope::agent {
namespace {

using namespace std::chrono_literals;

/// A library that prints on every inference must not fill the run file of a long latency pass.
constexpr std::size_t untaggedTextLimit = limits::mebibyte;

std::int64_t nanosecondsSince(Clock::time_point start)
{
    return std::chrono::nanoseconds(Clock::now() - start).count();
}

Clock::duration fromSeconds(double seconds)
{
    constexpr double aYear = 365.0 * 24 * 3600;
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(std::min(seconds, aYear)));
}

Event outputsEvent(const std::vector<std::string>& outputs)
{
    Json::Array sizes;
    std::string bytes;
    for (const auto& output : outputs) {
        const bool fits = bytes.size() + output.size() <= limits::payloadBytes / 4;
        sizes.emplace_back(fits ? output.size() : 0);
        bytes += fits ? output : "";
    }
    return Event("outputs", {{"sizes", std::move(sizes)}}, std::move(bytes));
}

class Pass {
public:
    Pass(const Worker& worker, const Event& request)
        : m_worker(worker)
        , m_state(worker.state())
        , m_request(request)
        , m_kind(request["kind"].text())
        , m_tagText(request["tag_text"].flag())
        , m_reload(request["reload"].flag())

        , m_models(request["models"].items().size())
    {
    }

    void run()
    {
        for (std::uint32_t index = 0; index < m_models.size() && !m_state.stopRequested; ++index)
            prepare(index);
        for (std::uint32_t index = 0; index < m_runtimes.size(); ++index)
            runFolderInputs(index);
        sendPace();
        timeRounds();
        sendPace();
        for (std::uint32_t index = 0; index < m_runtimes.size(); ++index) {
            step(index);
            send(m_models[index]->conclude());
        }
    }

private:
    void send(std::optional<Event> event) const
    {
        if (event)
            m_worker.send(std::move(*event));
    }

    void sendPace() const
    {
        if (m_kind == "latency")
            m_worker.send(measureCorePace());
    }

    void timeRounds()
    {
        const auto rounds = m_request["runs"].integer();
        const auto seconds = m_request["seconds"].number();
        const auto rate = m_request["rate"].number().value_or(0);
        const auto period = rate > 0 ? fromSeconds(1 / rate) : Clock::duration::zero();
        const auto start = Clock::now();
        const auto end = seconds ? start + fromSeconds(*seconds) + period / 2 : Clock::time_point::max();
        // The first round waits too, or it would follow the warm-up back to back.
        auto nextRound = start + period;
        for (std::int64_t round = 0; round < rounds && (round == 0 || nextRound < end); ++round) {
            if (rate > 0)
                waitUntil(nextRound);
            for (std::uint32_t index = 0; index < m_models.size(); ++index) {
                if (m_state.stopRequested)
                    return;
                measure(index, round);
            }
            if (round == 0)
                m_worker.wakeSupervisor();
            if (m_kind == "nodes" && std::ranges::any_of(m_models, &LoadedModel::hasGatheredEnough))
                return;
            // A late round is not made up for: a camera drops the frames that nobody took.
            nextRound = std::max(nextRound + period, Clock::now());
            if (nextRound >= m_nextTextFlush)
                flushUntaggedText();
        }
    }

    void step(std::uint32_t index)
    {
        m_state.model.store(index, std::memory_order_relaxed);
        m_state.steps.store(++m_steps, std::memory_order_relaxed);
    }

    std::int64_t load(std::uint32_t index)
    {
        step(index);
        m_state.loading = true;
        m_models[index].reset();
        const auto start = Clock::now();
        m_models[index] = m_runtimes[index]->load(m_request["models"].items()[index], m_kind);
        return m_models[index]->ownNanoseconds().value_or(nanosecondsSince(start));
    }

    std::int64_t infer(std::uint32_t index)
    {
        step(index);
        auto& model = *m_models[index];
        model.fillInputs();
        const auto start = Clock::now();
        model.invoke();
        const auto nanoseconds = nanosecondsSince(start);
        return model.ownNanoseconds().value_or(nanoseconds);
    }

    /// The first inference counts as loading for the watchdog: some delegates compile the model during it.
    void prepare(std::uint32_t index)
    {
        step(index);
        m_state.loading = true;
        m_runtimes.push_back(openRuntime(m_request["models"].items()[index]["runtime"]));
        m_worker.send(Event("runtime", m_runtimes.back()->describe()));
        const auto loadTime = load(index);
        m_worker.sendText({});
        const auto firstTime = infer(index);
        step(index);
        m_state.loading = false;
        m_worker.send(Event("loaded", {{"load_ns", loadTime}, {"first_ns", firstTime}}));
        send(m_models[index]->describe());
        if (m_request["models"].items()[index]["sends_outputs"].flag())
            send(outputsEvent(m_models[index]->outputs()));
        for (auto left = m_request["warmup"].integer(); left > 0 && !m_state.stopRequested; --left)
            infer(index);
        m_worker.sendText({});
    }

    /// The model is loaded anew for each input, so that one with a state starts each alike.
    void runFolderInputs(std::uint32_t index)
    {
        auto entry = m_request["models"].items()[index];
        const auto inputs = entry["folder_inputs"].items();
        entry.set("folder_inputs", Json());
        for (std::size_t input = 0; input < inputs.size() && !m_state.stopRequested; ++input) {
            entry.set("inputs", inputs[input]);
            step(index);
            m_state.loading = true;
            m_models[index].reset();
            m_models[index] = m_runtimes[index]->load(entry, m_kind);
            infer(index);
            m_state.loading = false;
            auto event = outputsEvent(m_models[index]->outputs());
            event.fields.set("input", input);
            m_worker.send(std::move(event));
            // Each load prints what the first did.
            m_worker.dropText();
        }
    }

    void measure(std::uint32_t index, std::int64_t round)
    {
        if (m_reload) {
            load(index);
            m_worker.sendText({});
            step(index);
            m_state.loading = false;
        }
        const auto nanoseconds = infer(index);
        while (!m_state.push({index, nanoseconds})) {
            step(index);
            std::this_thread::sleep_for(1ms);
        }
        if (auto event = m_kind == "latency" ? std::nullopt : m_models[index]->observe()) {
            event->fields.set("wall_ns", nanoseconds);
            m_worker.send(std::move(*event));
        }
        if (m_tagText)
            m_worker.sendText({{"invocation", round}});
    }

    void waitUntil(Clock::time_point time)
    {
        while (Clock::now() < time && !m_state.stopRequested) {
            std::this_thread::sleep_until(std::min(time, Clock::now() + 50ms));
            step(0);
        }
    }

    void flushUntaggedText()
    {
        if (m_untaggedBytes < untaggedTextLimit)
            m_untaggedBytes += m_worker.sendText({});
        else
            m_worker.dropText();
        m_nextTextFlush = Clock::now() + 250ms;
    }

    const Worker& m_worker;
    SharedState& m_state;
    const Event& m_request;
    const std::string m_kind;
    const bool m_tagText;
    const bool m_reload;
    std::vector<std::unique_ptr<Runtime>> m_runtimes;
    std::vector<std::unique_ptr<LoadedModel>> m_models;
    std::uint64_t m_steps = 0;
    std::size_t m_untaggedBytes = 0;
    Clock::time_point m_nextTextFlush = Clock::now() + 250ms;
};

} // namespace

void runPass(const Worker& worker, const Event& request)
{
    Pass(worker, request).run();
}

} // namespace npuscope::agent
