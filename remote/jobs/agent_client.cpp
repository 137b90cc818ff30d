#include "remote/jobs/agent_client.h"

#include "core/events/limits.h"
#include "core/events/protocol.h"
#include "core/events/sha256.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

namespace npuscope {

using namespace std::chrono_literals;

namespace {

/// How long Stop can go unnoticed.
constexpr auto pollPeriod = 10ms;

Progress transferProgress(const std::string& step, double done, double total)
{
    return {step, formatBytes(done) + " of " + formatBytes(total), done / std::max(total, 1.0)};
}

} // namespace

AgentClient::AgentClient(StartedAgent agent)
    : m_process(std::move(agent.process))
    , m_cacheFolder(std::move(agent.cacheFolder))
{
    m_decoder.feed(agent.firstBytes);
}

void AgentClient::send(const Event& event)
{
    m_unsent = std::move(m_unsent) + encode(event);
    m_unsent.erase(0, m_process->write(m_unsent));
    m_lastSent = Clock::now();
}

void AgentClient::exchange(std::chrono::milliseconds wait)
{
    if (whileWaiting)
        whileWaiting();
    if (m_unsent.empty() && Clock::now() - m_lastSent >= protocol::heartbeatPeriod)
        send(Event("heartbeat"));
    const auto written = m_unsent.empty() ? 0 : m_process->write(m_unsent);
    m_unsent.erase(0, written);

    if (const auto bytes = m_process->read(written > 0 ? 0ms : wait); !bytes.empty()) {
        m_decoder.feed(bytes);
        m_lastHeard = Clock::now();
    } else if (m_process->hasEnded()) {
        const auto lastWords = trimmed(m_process->errors());
        throw ConnectionLost("The connection to the board ended"
                             + (lastWords.empty() ? "." : ": " + printable(lastWords) + "."));
    } else if (Clock::now() - m_lastHeard > protocol::hostPatience) {
        throw ConnectionLost("The board has been silent for " + std::to_string(protocol::hostPatience.count()) + " s.");
    }
}

std::optional<Event> AgentClient::nextEvent()
{
    try {
        auto event = m_decoder.next();
        while (event && event->type == "heartbeat")
            event = m_decoder.next();
        return event;
    } catch (const BadInput& failure) {
        throw ConnectionLost("The board sent something that is not npuscope's protocol. " + failure.problem().cause);
    }
}

void AgentClient::idle(std::chrono::milliseconds wait)
{
    exchange(wait);
    if (m_isInCall || nextEvent())
        throw ConnectionLost("The conversation with the board is out of step.");
}

Json AgentClient::call(const Event& request, const std::stop_token& stop, const EventHandler& onEvent)
{
    if (std::exchange(m_isInCall, true))
        throw ConnectionLost("The conversation with the board is out of step.");
    send(request);
    // Heartbeats alone would keep the host waiting for ever for a board that never answers, or never stops.
    auto deadline = onEvent ? Clock::time_point::max() : Clock::now() + 120s;
    for (bool stopSent = false;; exchange(pollPeriod)) {
        for (auto event = nextEvent(); event; event = nextEvent()) {
            if (event->type != "done") {
                if (onEvent)
                    onEvent(std::move(*event));
                continue;
            }
            m_isInCall = false;
            const auto& done = event->fields;
            if (done["outcome"].text() == "refused")
                throw Failure(done["code"].text(), done["cause"].text(), done["remedy"].text());
            return done;
        }
        if (stop.stop_requested() && !std::exchange(stopSent, true)) {
            send(Event("stop"));
            deadline = Clock::now() + protocol::hostPatience + std::chrono::seconds(request["stop_grace"].integer());
        }
        if (Clock::now() > deadline)
            throw ConnectionLost(stopSent ? "The board did not stop when it was told to, so the connection was closed."
                                          : "The board does not answer.");
    }
}

std::string AgentClient::upload(std::string_view bytes, const std::string& hash, const std::string& name,
                                const JobContext& context)
{
    const Json::Object identity{{"hash", hash}, {"size", bytes.size()}};
    if (const auto found = call(Event("has", identity)); found.has("path"))
        return found["path"].text();

    for (std::size_t offset = 0; offset < bytes.size(); offset += protocol::chunkBytes) {
        context.onProgress(
            transferProgress("Uploading " + name, static_cast<double>(offset), static_cast<double>(bytes.size())));
        send(Event("chunk", {}, std::string(bytes.substr(offset, protocol::chunkBytes))));
        while (!m_unsent.empty() && !context.stop.stop_requested())
            idle(pollPeriod);
        if (context.stop.stop_requested()) {
            send(Event("stop"));
            throw Cancelled();
        }
    }
    return call(Event("commit", identity))["path"].text();
}

std::string AgentClient::uploadFolder(const std::vector<std::pair<std::string, std::string>>& files,
                                      const JobContext& context)
{
    Json::Array entries;
    for (const auto& [name, bytes] : files) {
        const auto hash = sha256(bytes);
        upload(bytes, hash, Path(name).filename(), context);
        entries.emplace_back(Json::Object{{"name", name}, {"hash", hash}});
    }
    return call(Event("assemble", {{"hash", sha256(Json(entries).dump())}, {"files", entries}}))["path"].text();
}

std::pair<std::string, std::string> AgentClient::download(const std::string& path, const JobContext& context)
{
    std::string bytes;
    const auto done = call(Event("get", {{"path", path}}), context.stop, [&](const Event& chunk) {
        bytes += chunk.payload;
        if (bytes.size() > limits::fileBytes)
            throw ConnectionLost("The board sent more than the limit of 2 GiB for one file.");
        context.onProgress(
            transferProgress("Reading " + path, static_cast<double>(bytes.size()), chunk["size"].number().value_or(0)));
    });
    throwIfStopped(context.stop);
    return {std::move(bytes), done["path"].text()};
}

} // namespace npuscope
