#pragma once

#include "core/analysis/application/chosen_frame.h"
#include "core/analysis/application/frame.h"
#include "core/session/open_path.h"
#include "core/store/workspace.h"
#include "core/writers/report.h"
#include "ui/state/consent.h"

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include <set>

namespace npuscope {

/// A line of the model list: a model file, or a name that only results have.
struct ModelEntry {
    std::string name;
    std::optional<ModelSource> source;
    bool ticked = false;
    /// Null until the file has been read, here or in a run.
    std::shared_ptr<const ModelInfo> info;
    /// Why the file cannot be used.
    std::optional<Problem> problem;
};

/// An open workspace: its models, results and selection. Files are read off the GUI thread, and every change is
/// saved shortly after it is made.
class Library : public QObject {
    Q_OBJECT

public:
    explicit Library(Workspace workspace);
    ~Library() override;

    const Workspace& workspace() const { return m_workspace; }
    void edit(const std::function<void(Workspace&)>& change);
    const Consent& consent() const { return m_consent; }
    /// The workspace's file, runs, models and input data, and the files imported since it was opened.
    std::vector<Path> inputFiles() const;
    bool isLoading() const { return m_pendingTasks > 0; }

    /// Adds model files, and copies results into the workspace. `then` gets the names of the models among them.
    void addPaths(const std::vector<Path>& paths,
                  const std::function<void(const std::vector<std::string>&)>& then = {});
    /// Returns the model's name, whether or not it was there before.
    std::string addModel(const ModelSource& source);
    /// Writes the built-in samples into the workspace and adds them.
    std::vector<std::string> addSamples();
    /// Its runs stay on disk and in the list.
    void removeModel(const std::string& name);
    /// Adds a result, or replaces an earlier snapshot of the same run.
    void publish(const ResultPtr& result, const Path& runFile);
    /// Adds to a finished run what the user knows about it.
    void state(const std::string& runId, const SuppliedFacts& supplied);
    /// Likewise for any events, such as an experiment's.
    void append(const std::string& runId, const std::vector<Event>& events);
    /// Moves the run's file to the workspace's hidden `.deleted` folder, where nothing looks for runs.
    void deleteRun(const std::string& runId);
    /// Renames a model and all its runs. Throws BadInput for a name that is taken.
    void rename(const std::string& name, const std::string& newName);
    Path fileOf(const std::string& runId) const { return m_files.at(runId); }

    std::vector<ModelEntry> models() const;
    std::optional<ModelEntry> model(const std::string& name) const;
    /// For each model and target, the latest run, or the one picked from the history.
    Results shownResults() const;
    /// A model's runs, newest first.
    Results history(const std::string& name) const;
    /// A model's shown result on the current target, or failing that its newest elsewhere.
    ResultPtr resultFor(const std::string& name) const;
    /// The selected result if it has that metric, or else the selected model's newest that does. It lets a view of the
    /// NPU show an estimate while this computer is the target.
    ResultPtr resultWith(MetricName metric) const;
    /// Oldest first.
    const Results& results() const { return m_results; }
    /// Null if there is none.
    ResultPtr resultWithId(const std::string& id) const;
    /// The newest run of that kind, or null.
    ResultPtr latestOf(RunSource source) const;
    /// The runs of applications, newest first.
    Results traces() const;
    /// Each model's result for the current target.
    Results frameResults() const;
    FrameDescription frameDescription() const;
    /// The traced application's, if one is chosen, or else the described frame.
    FrameTime frame(const FrameChoice& choice = {}) const;
    /// That frame after those of the workspace's what-if changes that concern it.
    FrameTime suppose(const FrameTime& frame) const;
    /// What the window shows, for an export. It has a frame once one is described or traced.
    Report report() const;

    void selectModel(const std::string& name);
    void selectRun(const std::string& id);
    void forgetPickedRun() { m_pickedRun.clear(); }
    ResultPtr selectedResult() const { return resultFor(m_workspace.selectedModel); }

signals:
    /// Emitted once for any number of changes, at most every 40 ms.
    void changed();
    void problemArose(const npuscope::Problem& problem);

private:
    struct Inspection {
        std::shared_ptr<const ModelInfo> info;
        std::optional<Problem> problem;
    };

    /// Runs `work` on another thread, and then on this one the function that it returns.
    void inBackground(std::function<std::function<void()>()> work);
    /// One batch at a time, so that other work and closing need not wait for them all.
    void load(std::vector<Path> batch, std::vector<Path> rest);
    void inspect(const ModelSource& source);
    void announce();
    void save();

    /// Selecting an application's run makes it the source of the frame.
    void followTrace();

    Workspace m_workspace;
    Workspace m_lastSaved = m_workspace;
    Consent m_consent{m_workspace.folder};
    std::set<Path> m_importedFiles;
    bool m_hasUnsavedEdits = false;
    /// Oldest first.
    Results m_results;
    std::map<std::string, Path> m_files;
    std::map<std::string, Inspection> m_inspections;
    std::string m_pickedRun;
    int m_pendingTasks = 0;
    QTimer m_announcement;
    QElapsedTimer m_sinceAnnouncement;
    QTimer m_saving;
    QThreadPool m_pool;
};

} // namespace npuscope
