// The bench's part in tracing an application and watching a board.

#include "core/analysis/compare/trace_pairs.h"
#include "core/run/passwords.h"
#include "remote/jobs/trace_job.h"
#include "remote/jobs/watch_job.h"
#include "ui/state/bench.h"

namespace npuscope {
namespace {

/// A profile may have been given another command since, and an imported run may only share its name.
bool isProfileOf(const Launch& profile, const Result& trace)
{
    const auto masked = PasswordMask().maskLaunch(profile);
    const auto& traced = trace.launch;
    return masked.name == trace.name
        && (traced.text.empty()
            || (masked.kind == traced.kind && masked.text == traced.text && masked.interpreter == traced.interpreter));
}

} // namespace

JobContext Bench::selecting(const JobContext& context)
{
    auto own = context;
    own.onResult = [this, publish = context.onResult, isFirst = true](const ResultPtr& result,
                                                                      const Path& file) mutable {
        publish(result, file);
        if (std::exchange(isFirst, false))
            QMetaObject::invokeMethod(this, [this, id = result->id] { m_library.selectRun(id); });
    };
    return own;
}

void Bench::trace(const Launch& launch, const std::string& target)
{
    const auto boardName = target.empty() ? m_library.workspace().currentBoard : target;
    auto& connection = connectionTo(boardName);
    if (!mayUse({activeSetting(connection.config()), activeSetting(launch)},
                [this, launch, boardName] { trace(launch, boardName); }))
        return;
    emit workRequested();
    if (!m_library.mayWrite(m_library.workspace().runsFolder()))
        return;
    m_library.edit([&](Workspace& workspace) {
        workspace.currentView = launch.kind == Launch::Kind::Application ? ViewKind::Frame : ViewKind::Pipeline;
    });
    // The frame follows a trace from its start, so one that fails must hand it back.
    const std::function<void()> restoreFrame = [this, tracedRun = m_library.workspace().tracedRun,
                                                prefersDescribed = m_library.workspace().prefersDescribedFrame] {
        m_library.edit([&](Workspace& workspace) {
            workspace.tracedRun = tracedRun;
            workspace.prefersDescribedFrame = prefersDescribed;
        });
    };
    enqueue(connection,
            [this, restoreFrame, request = TraceRequest{launch, m_library.workspace().runsFolder()}](
                Board& board, const JobContext& context) {
                const auto outcome = npuscope::trace(board, request, selecting(context));
                return isFailedTrace(*outcome.result) ? restoreFrame : nullptr;
            });
}

void Bench::traceAgain(const ResultPtr& earlier)
{
    emit workRequested();
    if (!earlier) {
        emit problemArose({"no-trace", "Nothing has been traced yet.", "Choose Trace… first."});
        return;
    }
    const auto& launches = m_library.workspace().launches;
    const auto profile =
        std::ranges::find_if(launches, [&](const Launch& launch) { return isProfileOf(launch, *earlier); });
    if (profile == launches.end()) {
        emit problemArose({"no-profile", "This workspace has no profile with the command of " + earlier->name + ".",
                           "Choose Trace… and enter it: a run keeps neither its passwords nor its environment."});
        return;
    }
    if (std::ranges::count(boards(), earlier->target, &BoardConfig::displayName) == 0) {
        emit problemArose({"no-board",
                           earlier->name + " was traced on " + earlier->target + ", which is not among the boards.",
                           "Add that board, or choose Trace… to use the current one."});
        return;
    }
    trace(*profile, earlier->target);
}

void Bench::traceShownAgain()
{
    const auto selected = m_library.selectedResult();
    if (selected && selected->source == RunSource::Pipeline)
        traceAgain(selected);
    else if (const auto failed = m_library.failedTrace())
        traceAgain(failed);
    else if (const auto trace = m_library.frameTrace())
        traceAgain(trace);
    else
        traceAgain(m_library.shownPipeline());
}

void Bench::openLayers(const std::string& modelPath, const std::string& target)
{
    const auto result = findResult(Path(modelPath).stem(), m_library.shownResults(), target);
    if (result && result->target == target) {
        m_library.selectRun(result->id);
    } else {
        const auto name = m_library.addModel({modelPath, true});
        m_library.selectModel(name);
        if (target == m_library.workspace().currentBoard)
            measure({name});
    }
    m_library.edit([](Workspace& workspace) { workspace.currentView = ViewKind::Layers; });
}

void Bench::watch()
{
    if (!mayUse({activeSetting(current().config())}, [this] { watch(); })) {
        emit changed();
        return;
    }
    emit workRequested();
    if (!m_library.mayWrite(m_library.workspace().runsFolder()))
        return;
    enqueue(current(), [this, folder = m_library.workspace().runsFolder()](Board& board, const JobContext& context) {
        watchSystem(board, 0, folder, selecting(context));
        return nullptr;
    });
    m_watched = current().config().displayName();
    emit changed();
}

} // namespace npuscope
