#pragma once

#include "core/analysis/batch.h"
#include "remote/jobs/self_test_job.h"
#include "ui/state/board_connection.h"
#include "ui/state/library.h"

#include <set>

namespace npuscope {

/// A workspace's boards at work: it turns what the user asks for into jobs, and their results into the library's.
/// All work passes through here, and none starts before the user has consented to the settings that it uses.
class Bench : public QObject {
    Q_OBJECT

public:
    Bench(Library& library, UserPrompts prompts);

    /// "This computer", the estimate target and the saved boards.
    std::vector<BoardConfig> boards() const;
    BoardConnection& current() { return connectionTo(m_library.workspace().currentBoard); }
    /// Makes it the current board, and connects.
    void chooseBoard(const std::string& name);
    /// Adds a board, or replaces the one that was called `oldName`, and chooses it.
    void saveBoard(BoardConfig config, const std::string& oldName = {});
    void removeBoard(const std::string& name);
    /// Also continues with the models that a lost connection left.
    void connectCurrent();
    bool hasInterruptedWork();
    void disconnectCurrent();

    /// Measures or estimates with the workspace's settings, on the current target unless another is named.
    void measure(const std::vector<std::string>& names, const std::string& target = {});
    /// The ticked models, or the selected one if none is.
    void measureTicked();
    /// What a click does: measures the model unless it has a result to show, or one on its way.
    void measureIfNew(const std::string& name);
    /// Tries changes to a model on the current target. `ids` are as `tune --try` takes them, and empty for all; with no
    /// `keptOutputs`, each output is priced.
    void tune(const std::string& name, const std::vector<std::string>& ids,
              const std::vector<std::string>& keptOutputs);
    /// Adds to a run the layer names that `file` can give it.
    void nameLayers(const std::string& runId, const Path& file);
    void selfTest(const std::function<void(const SelfTest&)>& show);
    /// On the current board unless another is named.
    void trace(const Launch& launch, const std::string& target = {});
    /// Repeats an earlier trace on its board. The launch is the workspace's profile, since a run has only part of it.
    void traceAgain(const ResultPtr& earlier);
    /// Likewise for the selected pipeline, or else the trace that has just failed, or else the frame's.
    void traceShownAgain();
    /// Gives the current board any other job. An empty one only connects.
    void enqueueOnCurrent(const BoardConnection::Job& job);
    /// Shows the layers of a model that an application called on `target`, measuring it first if need be.
    void openLayers(const std::string& modelPath, const std::string& target);
    /// Records the current board's load until Stop, or until it is given other work.
    void watch();
    bool isWatching() const { return !m_watched.empty(); }
    void stop();

    bool isBusy() const;
    bool isWaiting(const std::string& name) const { return m_waiting.contains(name); }

signals:
    void changed();
    /// The user has asked for something new, so earlier complaints are out of date.
    void workRequested();
    void progressed(const npuscope::Progress& progress);
    void problemArose(const npuscope::Problem& problem);

private:
    BoardConnection& connectionTo(const std::string& name);
    /// Whether all of `settings` have consent. If not, the user is asked, and `retry` is called after a yes.
    bool mayUse(std::vector<ActiveSetting> settings, std::function<void()> retry);
    std::vector<ActiveSetting> settingsToMeasureOn(const BoardConnection& connection) const;
    void onConnectionChanged();
    /// Adds which of several models is in hand.
    void onProgress(const std::string& board, Progress progress);
    /// Ends the measuring of a model wherever it is under way or waits.
    void withdraw(const std::string& name);
    void close(const std::string& name);
    /// A context that also selects the run as soon as it begins.
    JobContext selecting(const JobContext& context);
    /// Ends any watching first, which would otherwise keep the job waiting for ever.
    void enqueue(BoardConnection& connection, BoardConnection::Job job);

    Library& m_library;
    UserPrompts m_prompts;
    std::map<std::string, std::unique_ptr<BoardConnection>> m_connections;
    /// Models that have been asked for and have not begun.
    std::set<std::string> m_waiting;
    /// For each board, the models that have not been measured to the end, in order.
    std::map<std::string, std::vector<std::string>> m_queued;
    /// By board.
    std::map<std::string, Batch> m_batches;
    /// By model.
    std::map<std::string, std::stop_source> m_withdrawals;
    /// The board that is being watched, if any.
    std::string m_watched;
    /// The requests that wait for the open question about consent.
    std::vector<std::function<void()>> m_awaitingConsent;
};

/// What Quick and Full make of the user's own settings.
RunSettings effectiveSettings(const Workspace& workspace);

} // namespace npuscope
