#pragma once

#include "remote/jobs/deploy.h"

#include <deque>

namespace npuscope {

class AgentLine;

/// The host's end of the protocol. Every method may throw ConnectionLost.
class AgentClient {
public:
    using EventHandler = std::function<void(Event)>;

    explicit AgentClient(StartedAgent agent);
    AgentClient(AgentClient&&) noexcept;
    AgentClient& operator=(AgentClient&&) noexcept;
    ~AgentClient();

    /// Sends a request and hands over each event until its `done`, whose fields it returns. A stop request is
    /// passed on to the agent. Throws Failure when the agent refuses.
    Json call(const Event& request, const std::stop_token& stop = {}, const EventHandler& onEvent = {});

    /// Puts a model on the board unless it is there, and returns its path. Throws Cancelled.
    std::string upload(std::string_view bytes, const std::string& hash, const std::string& name,
                       const JobContext& context);
    /// Likewise for files that must lie together under their names, as name and content. Returns the folder.
    std::string uploadFolder(const std::vector<std::pair<std::string, std::string>>& files, const JobContext& context);
    /// Sends a file's content, for the next request to store. Throws Cancelled.
    void sendChunks(std::string_view bytes, const std::string& name, const JobContext& context);
    /// Returns a board file's content and its real path. Throws Cancelled.
    std::pair<std::string, std::string> download(const std::string& path, const JobContext& context);

    /// Between requests, finds out whether the connection is lost.
    void idle(std::chrono::milliseconds wait = {});

    /// Also true after an exception has left a request unanswered.
    bool isInCall() const { return m_isInCall; }
    const std::string& cacheFolder() const { return m_cacheFolder; }

    /// Called often during any wait, which it can end by throwing.
    std::function<void()> whileWaiting;

private:
    using Clock = std::chrono::steady_clock;

    void exchange(std::chrono::milliseconds wait);
    std::optional<Event> nextEvent();

    std::unique_ptr<AgentLine> m_line;
    std::string m_cacheFolder;
    EventDecoder m_decoder;
    /// The size of each uploaded chunk whose receipt is still to come.
    std::deque<std::size_t> m_unconfirmed;
    /// A request that was abandoned half-way leaves answers that would be taken for the next one's.
    bool m_isInCall = false;
};

} // namespace npuscope
