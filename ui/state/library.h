#pragma once

#include "core/analysis/samples.h"
#include "core/session/open_path.h"
#include "core/store/workspace.h"
#include "core/writers/chart_kinds.h"
#include "ui/state/consent.h"
#include "ui/state/part_selection.h"
#include "ui/state/report_maker.h"

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>
#include <QTimer>

#include <set>

namespace npuscope {

struct Imported;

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
    /// False, after reporting why, for a path in the workspace that checkWritable() refuses.
    bool mayWrite(const Path& path);
    bool isLoading() const { return m_pendingTasks > 0; }

    /// Adds model files, and copies results into the workspace. `then` gets the names of the models among them.
    void addPaths(const std::vector<Path>& paths,
                  const std::function<void(const std::vector<std::string>&)>& then = {});
    /// Returns the model's name, whether or not it was there before.
    std::string addModel(const ModelSource& source);
    /// Writes the built-in samples into the workspace and adds them.
    std::vector<std::string> addSamples();
    ModelNames samples() const;
    /// Those of them that stay out of the frame, the findings and the deck.
    ModelNames samplesSetAside() const;
    /// With their runs, and their places in the described frame and in what-ifs.
    void removeSamples();
    /// Deletes its runs too, including any that are still to arrive. If it was selected, its neighbour then is.
    void removeModel(const std::string& name);
    /// Adds a result, or replaces an earlier snapshot of the same run.
    void publish(const ResultPtr& result, const Path& runFile);
    /// Adds to a finished run what the user knows about it.
    void supplyFacts(const std::string& runId, const SuppliedFacts& supplied);
    /// Likewise for any events, such as an experiment's.
    void append(const std::string& runId, const std::vector<Event>& events);
    /// Moves the run's file to the workspace's hidden `.deleted` folder, where nothing looks for runs.
    void deleteRun(const std::string& runId);
    /// Renames a model and all its runs. Throws BadInput for a name that is taken.
    void rename(const std::string& name, const std::string& newName);
    Path fileOf(const std::string& runId) const { return m_runFiles.at(runId); }

    std::vector<ModelEntry> models() const;
    std::optional<ModelEntry> model(const std::string& name) const;
    /// For each model and target, the latest run, or the one picked from the history.
    Results shownResults() const;
    /// Those of them that have that metric.
    Results shownResultsWith(MetricName metric) const;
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
    /// The selected run if it is a pipeline's, or else the newest that is; null without any.
    ResultPtr shownPipeline() const;
    /// The runs of applications, newest first.
    Results traces() const;

    /// For each model, the run that a described frame would take.
    Results frameResults() const;
    FrameDescription frameDescription() const;
    FrameTime frame(const FrameChoice& choice = {}) const;
    /// That frame after the what-if changes that were made for it.
    FrameTime whatIf(const FrameTime& frame) const;
    /// Those changes, for a trace or with null for the described frame.
    std::vector<StageChange> whatIfChanges(const ResultPtr& trace) const;
    void setWhatIfChanges(const ResultPtr& trace, const std::vector<StageChange>& changes);
    /// The trace that gives the frame; null for a described frame.
    ResultPtr frameTrace() const;
    /// The selected trace if it failed, or beside a traced frame the newest if that did; otherwise null.
    ResultPtr failedTrace() const;
    /// Records the user's choice of a trace, or with an empty id, of the described frame.
    void takeFrameFrom(const std::string& traceId);
    /// The chart of what is shown and selected.
    Figure chart(ChartKind kind) const;
    /// The same, but a chart of many models is headlined with the selected ones.
    Figure chartOfSelection(ChartKind kind) const;
    /// It is made on another thread, and so may be a moment behind. It lists no run that a later one has superseded.
    const Report& report() const { return m_reports.latest(); }
    bool isReportCurrent() const { return m_reports.isDoneWith(reportRequest()); }
    /// For an export, which must have every change so far.
    void withCurrentReport(const std::function<void(const Report&)>& use);

    void selectModel(const std::string& name);
    /// Views of a single model show `current`, which is one of them.
    void selectModels(const std::vector<std::string>& names, const std::string& current);
    /// In the list's order.
    std::vector<std::string> selectedModels() const;
    void selectRun(const std::string& id);
    PartSelection& parts() { return m_parts; }
    /// Selects the run and the layers that the advice names, and opens the view that shows them.
    void show(const Advice& advice);
    void forgetPickedRun() { m_pickedRun.clear(); }
    ResultPtr selectedResult() const { return resultFor(m_workspace.selectedModel); }

signals:
    /// Emitted once for any number of changes, at most every 40 ms.
    void changed();
    /// Follows changed() once report() has caught up.
    void reportChanged();
    void modelRemoved(const std::string& name);
    void problemArose(const npuscope::Problem& problem);

private:
    struct ModelFile {
        std::shared_ptr<const ModelInfo> info;
        std::optional<Problem> problem;
    };
    /// The part of a background task that runs on the GUI thread afterwards.
    using Completion = std::function<void()>;

    void inBackground(std::function<Completion()> work);
    void finishTask(const Completion& completion);
    /// A completion that only emits the problem.
    Completion reporting(const Problem& problem);
    void scheduleChanged();
    void save();

    /// Loads one batch and then queues the next, so that other work and closing need not wait for all the runs.
    void loadRuns(std::vector<Path> batch, std::vector<Path> remaining);
    void addLoaded(const Imported& loaded);
    /// Returns the names of the models.
    std::vector<std::string> addImported(const Imported& imported);
    void readModelFile(const ModelSource& source);
    /// False, after reporting why, if the file stays where it is.
    bool moveToBin(const Path& runFile);
    void takeFrameFromSelectedTrace();
    /// Ties an older workspace's what-if to the trace that is the latest now, before a newer one comes.
    void settleWhatIf();

    /// As shownResults(), with the runs of applications, pipelines and whole boards.
    Results latestResults() const;
    ChartInput chartInput(ChartKind kind) const;
    /// Enough for the frame and its what-if.
    ReportRequest frameRequest() const;
    ReportRequest reportRequest() const;

    Workspace m_workspace;
    Workspace m_lastSaved = m_workspace;
    Consent m_consent{m_workspace.folder};
    std::set<Path> m_importedFiles;
    bool m_hasUnsavedEdits = false;
    /// Oldest first.
    Results m_results;
    /// By run id.
    std::map<std::string, Path> m_runFiles;
    /// By path.
    std::map<std::string, ModelFile> m_modelFiles;
    /// The id of the run that was picked from the history, if any.
    std::string m_pickedRun;
    /// Empty unless several are selected.
    std::vector<std::string> m_selectedModels;
    /// Results of these that were on their way are dropped, until the model or the run is added again.
    ModelNames m_removedModels;
    std::set<std::string> m_deletedRuns;
    int m_pendingTasks = 0;
    QTimer m_changeTimer;
    QElapsedTimer m_sinceLastChange;
    QTimer m_saveTimer;
    PartSelection m_parts;
    ReportMaker m_reports;
    QThreadPool m_pool;
};

} // namespace npuscope
