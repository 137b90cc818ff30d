#include "remote/jobs/agent_line.h"

#include "core/events/limits.h"
#include "core/events/protocol.h"
#include "core/text/strings.h"
#include "remote/jobs/deploy.h"

#include <condition_variable>

namespace npuscope {
namespace {

constexpr std::chrono::milliseconds standInPeriod{250};
/// Beyond this, the agent has to wait for the host.
constexpr std::size_t mostUnreadBytes = 256 * limits::mebibyte;

} // namespace

AgentLine::AgentLine(std::unique_ptr<Process> process)
    : m_process(std::move(process))
    , m_standIn([this](const std::stop_token& stop) { standIn(stop); })
{
}

void AgentLine::send(const Event& event)
{
    const std::scoped_lock lock(m_mutex);
    m_unsent += encode(event);
    writeSome();
}

bool AgentLine::hasUnsent()
{
    const std::scoped_lock lock(m_mutex);
    return !m_unsent.empty();
}

std::string AgentLine::receive(std::chrono::milliseconds wait)
{
    const std::scoped_lock lock(m_mutex);
    transfer(m_received.empty() ? wait : std::chrono::milliseconds());
    if (!m_received.empty())
        return std::exchange(m_received, {});
    if (m_process->hasEnded()) {
        const auto lastWords = trimmed(m_process->errors());
        throw ConnectionLost("The connection to the board ended"
                             + (lastWords.empty() ? "." : ": " + printable(lastWords) + "."));
    }
    if (m_silence > protocol::hostPatience)
        throw ConnectionLost("The board has been silent for " + std::to_string(protocol::hostPatience.count()) + " s.");
    return {};
}

void AgentLine::standIn(const std::stop_token& stop)
{
    std::condition_variable_any stopped;
    std::unique_lock lock(m_mutex);
    try {
        while (!stopped.wait_for(lock, stop, standInPeriod, [&] { return stop.stop_requested(); })) {
            if (Clock::now() - m_lastListened >= standInPeriod / 2 && !m_process->hasEnded())
                transfer({});
        }
    } catch (const std::bad_alloc&) {
        // The stream may have lost a piece, which the owner finds out when it decodes the rest.
    }
}

void AgentLine::transfer(std::chrono::milliseconds wait)
{
    if (m_unsent.empty() && Clock::now() - m_lastSent >= protocol::heartbeatPeriod)
        m_unsent = encode(Event("heartbeat"));
    const bool hasWritten = writeSome();
    if (m_received.size() >= mostUnreadBytes)
        return;

    const auto bytes = m_process->read(hasWritten ? std::chrono::milliseconds() : wait);
    m_received += bytes;
    const auto now = Clock::now();
    // A longer gap means that this whole program stood still, which says nothing about the board.
    m_silence += std::min<Clock::duration>(now - std::exchange(m_lastListened, now), protocol::heartbeatPeriod);
    if (!bytes.empty())
        m_silence = {};
}

bool AgentLine::writeSome()
{
    const auto written = m_unsent.empty() ? 0 : m_process->write(m_unsent);
    if (written == 0)
        return false;
    m_unsent.erase(0, written);
    m_lastSent = Clock::now();
    return true;
}

} // namespace npuscope
