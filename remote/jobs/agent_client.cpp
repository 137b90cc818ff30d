#include "remote/jobs/agent_client.h"

#include "core/events/limits.h"
#include "core/events/protocol.h"
#include "core/events/sha256.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "remote/jobs/agent_line.h"

#include <numeric>

namespace npuscope {

using namespace std::chrono_literals;

namespace {

/// How long Stop can go unnoticed.
constexpr auto pollPeriod = 10ms;
/// Heartbeats alone would keep the host waiting for ever for a board that never answers.
constexpr auto answerPatience = 120s;
constexpr std::size_t smallestChunk = std::size_t{32} << 10U;

/// How much of an upload may be on its way: about a second's worth, so that Stop does not queue behind more.
std::size_t uploadWindow(std::size_t confirmedBytes, std::chrono::duration<double> elapsed)
{
    const auto perSecond = static_cast<double>(confirmedBytes) / std::max(elapsed.count(), 1.0);
    return std::max(static_cast<std::size_t>(perSecond), 2 * smallestChunk);
}

Progress transferProgress(const std::string& step, double done, double total)
{
    return {step, formatBytes(done) + " of " + formatBytes(total), done / std::max(total, 1.0)};
}

} // namespace

AgentClient::AgentClient(StartedAgent agent)
    : m_line(std::make_unique<AgentLine>(std::move(agent.process)))
    , m_cacheFolder(std::move(agent.cacheFolder))
{
    m_decoder.feed(agent.firstBytes);
}

AgentClient::AgentClient(AgentClient&&) noexcept = default;
AgentClient& AgentClient::operator=(AgentClient&&) noexcept = default;
AgentClient::~AgentClient() = default;

void AgentClient::exchange(std::chrono::milliseconds wait)
{
    if (whileWaiting)
        whileWaiting();
    m_decoder.feed(m_line->receive(wait));
}

std::optional<Event> AgentClient::nextEvent()
{
    try {
        for (auto event = m_decoder.next(); event; event = m_decoder.next()) {
            if (event->type == "done" && !m_unconfirmed.empty())
                m_unconfirmed.pop_front();
            else if (event->type != "heartbeat")
                return event;
        }
        return std::nullopt;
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
    m_line->send(request);
    // Only waiting uses it up, never the time that `onEvent` takes.
    Clock::duration patience = onEvent ? Clock::duration::max() : Clock::duration(answerPatience);
    for (bool stopSent = false;;) {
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
            m_line->send(Event("stop"));
            patience = protocol::hostPatience + std::chrono::seconds(request["stop_grace"].integer());
        }
        if (patience < 0s)
            throw ConnectionLost(stopSent ? "The board did not stop when it was told to, so the connection was closed."
                                          : "The board does not answer.");
        const auto start = Clock::now();
        exchange(pollPeriod);
        patience -= Clock::now() - start;
    }
}

std::string AgentClient::upload(std::string_view bytes, const std::string& hash, const std::string& name,
                                const JobContext& context)
{
    const Json::Object identity{{"hash", hash}, {"size", bytes.size()}};
    if (const auto found = call(Event("has", identity)); found.has("path"))
        return found["path"].text();

    sendChunks(bytes, name, context);
    return call(Event("commit", identity))["path"].text();
}

/// Chunks are not answered, so each is followed by an empty request, whose answer is its receipt.
void AgentClient::sendChunks(std::string_view bytes, const std::string& name, const JobContext& context)
{
    const auto start = Clock::now();
    auto lastReceipt = start;
    std::size_t sent = 0;
    std::size_t confirmed = 0;
    const auto progress = [&] {
        return transferProgress("Uploading " + name, static_cast<double>(confirmed), static_cast<double>(bytes.size()));
    };
    context.onProgress(progress());
    while (confirmed < bytes.size()) {
        if (context.stop.stop_requested()) {
            m_line->send(Event("stop"));
            throw Cancelled();
        }
        const auto window = uploadWindow(confirmed, Clock::now() - start);
        const bool maySend = sent < bytes.size() && sent - confirmed < window && !m_line->hasUnsent();
        if (maySend) {
            const auto chunk = bytes.substr(sent, std::min(window / 2, protocol::chunkBytes));
            m_line->send(Event("chunk", {}, std::string(chunk)));
            m_line->send(Event("facts"));
            m_unconfirmed.push_back(chunk.size());
            sent += chunk.size();
        }
        try {
            idle(maySend ? 0ms : pollPeriod);
            if (Clock::now() - lastReceipt > answerPatience)
                throw ConnectionLost("The board does not answer.");
        } catch (const ConnectionLost& loss) {
            throw ConnectionLost("The upload of " + name + " broke off after " + progress().detail + ". "
                                 + loss.problem().cause);
        }
        const auto arrived = sent - std::accumulate(m_unconfirmed.begin(), m_unconfirmed.end(), std::size_t{0});
        if (std::exchange(confirmed, arrived) != arrived) {
            context.onProgress(progress());
            lastReceipt = Clock::now();
        }
    }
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
