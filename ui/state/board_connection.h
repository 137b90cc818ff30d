#pragma once

#include "core/store/active_settings.h"
#include "remote/jobs/board.h"

#include <QObject>

#include <condition_variable>
#include <deque>
#include <mutex>

class QThread;

namespace npuscope {

/// How a connection puts a question to the user. All are called on the GUI thread and must not block: they open a
/// dialog, which calls `answer` once it closes.
struct UserPrompts {
    std::function<void(const HostKey&, std::function<void(bool)> answer)> trustHostKey;
    std::function<void(const std::string& question, bool mayEcho,
                       std::function<void(std::optional<std::string>)> answer)>
        ask;
    std::function<void(const std::string& board, const NpuSpec&, std::function<void(bool)> answer)> stopDemo;
    std::function<void(const std::vector<ActiveSetting>&, std::function<void(bool)> answer)> consent;
};

/// One board and the thread that talks to it. Jobs run in order, and connect first where needed.
/// All methods and signals belong to the GUI thread.
class BoardConnection : public QObject {
    Q_OBJECT

public:
    enum class State { Disconnected, Connecting, Connected };
    /// Runs on the board's thread. What it returns, if anything, is then run on the GUI thread.
    using Job = std::function<std::function<void()>(Board&, const JobContext&)>;

    BoardConnection(BoardConfig config, UserPrompts prompts);
    ~BoardConnection() override;

    void enqueue(Job job);
    void connectNow() { enqueue({}); }
    /// Stops the job in hand, keeping what it has measured, and drops those that wait.
    void stop();

    const BoardConfig& config() const { return m_config; }
    State state() const { return m_state; }
    bool isBusy() const { return m_unfinishedJobs > 0; }
    const Probe& probe() const { return m_probe; }
    const std::vector<FoundModel>& foundModels() const { return m_foundModels; }

signals:
    void changed();
    void progressed(const npuscope::Progress& progress);
    void resultArrived(const npuscope::ResultPtr& result, const npuscope::Path& runFile);
    void problemArose(const npuscope::Problem& problem);

private:
    struct QueuedJob {
        Job job;
        std::stop_token stop;
    };

    // On the board's thread.
    void serve();
    void perform(const QueuedJob& queued);
    void connectBoard(const JobContext& context);
    void tend();
    void disconnectBoard();
    Problem problemOnThisBoard(const std::exception& exception) const;
    void post(std::function<void()> action);
    template <typename Answer>
    Answer await(const std::stop_token& stop, std::function<void(std::function<void(Answer)>)> ask);

    const BoardConfig m_config;
    const UserPrompts m_prompts;

    // Of the GUI thread.
    State m_state = State::Disconnected;
    int m_unfinishedJobs = 0;
    Probe m_probe;
    std::vector<FoundModel> m_foundModels;
    std::stop_source m_stop;

    // Of the board's thread.
    std::optional<Board> m_board;
    bool m_hasSearched = false;
    /// Asked once for each connection.
    std::optional<bool> m_mayStopDemo;
    std::chrono::steady_clock::time_point m_nextReading;

    std::mutex m_mutex;
    std::condition_variable m_wakeUp;
    std::deque<QueuedJob> m_queue;
    bool m_isClosing = false;
    /// When a closing connection stops waiting for its board.
    std::atomic<std::chrono::steady_clock::time_point> m_lastMoment{std::chrono::steady_clock::time_point::max()};
    std::unique_ptr<QThread> m_thread;
};

} // namespace npuscope
