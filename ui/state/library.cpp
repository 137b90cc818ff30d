// The library's life: opening, saving, background work, and telling the window of changes.

#include "ui/state/library.h"

#include "core/session/run_file.h"
#include "ui/state/faults.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr int saveDelayMilliseconds = 300;
constexpr qint64 millisecondsBetweenChanges = 40;

} // namespace

Library::Library(Workspace workspace)
    : m_workspace(std::move(workspace))
{
    m_pool.setMaxThreadCount(1);
    m_changeTimer.setSingleShot(true);
    m_sinceLastChange.start();
    m_changeTimer.callOnTimeout(this, [this] {
        m_sinceLastChange.start();
        m_reports.update(reportRequest());
        emit changed();
    });
    m_saveTimer.setSingleShot(true);
    m_saveTimer.setInterval(saveDelayMilliseconds);
    m_saveTimer.callOnTimeout(this, &Library::save);
    connect(&m_reports, &ReportMaker::changed, this, &Library::reportChanged);
    connect(&m_reports, &ReportMaker::problemArose, this, &Library::problemArose);

    for (const auto& model : m_workspace.models)
        readModelFile(model.source);
    inBackground([this, folder = m_workspace.runsFolder()] {
        const auto runs = sortByAge(filesUnder(folder));
        return [this, runs] { loadRuns(runs.latest, runs.older); };
    });
}

Library::~Library()
{
    m_pool.waitForDone();
    // This also tries again after a save that failed.
    if (m_hasUnsavedEdits)
        save();
}

void Library::edit(const std::function<void(Workspace&)>& change)
{
    change(m_workspace);
    m_hasUnsavedEdits = true;
    m_saveTimer.start();
    scheduleChanged();
}

void Library::save()
{
    try {
        saveWorkspace(m_workspace, m_lastSaved);
        m_lastSaved = m_workspace;
        m_hasUnsavedEdits = false;
    } catch (const std::exception& exception) {
        emit problemArose(problemFrom(exception, "The workspace cannot be saved"));
    }
}

bool Library::mayWrite(const Path& path)
{
    try {
        checkWritable(m_workspace, path);
        return true;
    } catch (const Failure& failure) {
        emit problemArose(failure.problem());
        return false;
    }
}

void Library::inBackground(std::function<Completion()> work)
{
    ++m_pendingTasks;
    m_pool.start([this, work = std::move(work)] {
        Completion completion;
        try {
            completion = work();
        } catch (const std::exception& exception) {
            completion = reporting(problemFrom(exception, "The files cannot be read"));
        }
        QMetaObject::invokeMethod(this, [this, completion = std::move(completion)] { finishTask(completion); });
    });
}

void Library::finishTask(const Completion& completion)
{
    try {
        completion();
    } catch (const std::exception& exception) {
        emit problemArose(problemFrom(exception, "The files cannot be shown"));
    }
    --m_pendingTasks;
    scheduleChanged();
}

Library::Completion Library::reporting(const Problem& problem)
{
    return [this, problem] { emit problemArose(problem); };
}

void Library::scheduleChanged()
{
    if (m_changeTimer.isActive())
        return;
    const auto wait = std::max<qint64>(0, millisecondsBetweenChanges - m_sinceLastChange.elapsed());
    m_changeTimer.start(static_cast<int>(wait));
}

} // namespace npuscope
