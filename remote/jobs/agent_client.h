#pragma once

#include "remote/jobs/deploy.h"

namespace npuscope {

/// The connection to a board is gone, or cannot be trusted any more. Only connecting again helps.
class ConnectionLost : public Failure {
public:
    explicit ConnectionLost(const std::string& cause)
        : Failure("connection-lost", cause, "Check the board's power and network, then connect again.")
    {
    }
};

/// The host's end of the protocol. Every method may throw ConnectionLost.
class AgentClient {
public:
    using EventHandler = std::function<void(Event)>;

    explicit AgentClient(StartedAgent agent);

    /// Sends a request and hands over each event until its `done`, whose fields it returns. A stop request is
    /// passed on to the agent. Throws Failure when the agent refuses.
    Json call(const Event& request, const std::stop_token& stop = {}, const EventHandler& onEvent = {});

    /// Puts a model on the board unless it is there, and returns its path. Throws Cancelled.
    std::string upload(std::string_view bytes, const std::string& hash, const std::string& name,
                       const JobContext& context);
    /// Likewise for files that must lie together under their names, as name and content. Returns the folder.
    std::string uploadFolder(const std::vector<std::pair<std::string, std::string>>& files, const JobContext& context);
    /// Returns a board file's content and its real path. Throws Cancelled.
    std::pair<std::string, std::string> download(const std::string& path, const JobContext& context);

    /// Keeps the heartbeats going. It must be called every few seconds between requests, or the agent exits.
    void idle(std::chrono::milliseconds wait = {});

    /// Also true after an exception has left a request unanswered.
    bool isInCall() const { return m_isInCall; }
    const std::string& cacheFolder() const { return m_cacheFolder; }

    /// Called often during any wait, so that another connection of this thread can be kept alive.
    std::function<void()> whileWaiting;

private:
    using Clock = std::chrono::steady_clock;

    void send(const Event& event);
    void exchange(std::chrono::milliseconds wait);
    std::optional<Event> nextEvent();

    std::unique_ptr<Process> m_process;
    std::string m_cacheFolder;
    EventDecoder m_decoder;
    std::string m_unsent;
    /// A request that was abandoned half-way leaves answers that would be taken for the next one's.
    bool m_isInCall = false;
    Clock::time_point m_lastHeard = Clock::now();
    Clock::time_point m_lastSent = Clock::now();
};

} // namespace npuscope
