#include "remote/jobs/recorder.h"

#include "core/session/analyse.h"
#include "core/session/continuation.h"
#include "core/session/fold.h"

#include <ctime>

namespace npuscope {
namespace {

std::chrono::nanoseconds threadTime()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

} // namespace

Recorder::Recorder(const Path& folder, const Event& header, const JobContext& context)
    : m_context(context)
    , m_header(header)
    , m_file(folder, header)
{
    fold(m_run, header);
}

void Recorder::record(Event event)
{
    if (!hasRoomFor(event))
        carryOnInNewFile();
    const bool isDescription = describesRecording(event, m_run);
    store(event);
    // The first samples are what the user is waiting for.
    publishSnapshot(event.type == "samples" && !std::exchange(m_hasSamples, true));
    if (isDescription)
        m_description.push_back(std::move(event));
}

void Recorder::recordAll(const std::vector<Event>& events)
{
    for (const auto& event : events)
        record(event);
}

bool Recorder::hasRoomFor(const Event& event) const
{
    // Half the limit leaves room for the passes that follow, and for what the user adds to the run later.
    constexpr auto mostBytes = limits::fileBytes / 2;
    if (describesRecording(event, m_run))
        return true;
    return samplesIn(m_run) + samplesIn(event) <= m_context.samplesInOneFile && m_file.size() < mostBytes;
}

void Recorder::carryOnInNewFile()
{
    auto header = continuingHeader(m_header);
    RunFileWriter file(m_file.path().parent_path(), header);
    const auto fullName = m_file.path().filename().string();
    const auto nextName = file.path().filename().string();

    auto opening = m_description;
    if (m_run.source == RunSource::Application)
        opening.push_back(restateCallLog(m_run.calls));
    opening.push_back(noteEvent({"run-continued", "This run carries on from " + fullName + ", which was full.", ""}));

    auto farewell = noteEvent({"run-full", "This run was full, so the recording carried on in " + nextName + ".", ""});
    store(farewell);
    m_fullRuns.push_back(finish(false));
    m_context.onProgress({"The run is full; carrying on in " + nextName});

    m_header = std::move(header);
    m_file = std::move(file);
    m_run = fold({m_header});
    m_start = Clock::now();
    m_nextSnapshot = {};
    for (auto& event : opening)
        store(event);
}

void Recorder::store(Event& event)
{
    event.fields.set("at", std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - m_start).count());
    m_file.append(event);
    fold(m_run, event);
}

void Recorder::publishSnapshot(bool isUrgent)
{
    const auto start = Clock::now();
    if (start < m_nextSnapshot && !isUrgent)
        return;
    const auto before = threadTime();
    m_context.onResult(analyse(m_run, true), m_file.path());
    // The analysis of a trace grows with the trace, so snapshots are spaced to take a twentieth of a core at most.
    m_nextSnapshot = start + std::max<Clock::duration>(std::chrono::milliseconds(35), 20 * (threadTime() - before));
}

ResultPtr Recorder::finish(bool wasStopped)
{
    const auto end = endEvent(wasStopped);
    fold(m_run, end);
    auto result = analyse(m_run);
    // Published first, so that a full disk does not leave the run looking live for ever.
    m_context.onResult(result, m_file.path());
    m_file.append(end);
    return result;
}

void Recorder::abort(const Failure& failure)
{
    fold(m_run, problemEvent(failure));
    m_context.onResult(analyse(m_run), m_file.path());
    try {
        m_file.append(problemEvent(failure));
    } catch (const Failure&) {
        // The file is without an end either way, and so opens as cut short.
    }
}

} // namespace npuscope
