#include "remote/jobs/recorder.h"

namespace npuscope {

Recorder::Recorder(const Path& folder, const Event& header, const JobContext& context)
    : m_context(context)
    , m_file(folder, header)
{
    fold(m_run, header);
}

void Recorder::record(Event event)
{
    event.fields.set("at", std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - m_start).count());
    m_file.append(event);
    fold(m_run, event);
    const auto start = Clock::now();
    // The first samples are what the user is waiting for.
    const bool isFirstResult = event.type == "samples" && !std::exchange(m_hasSamples, true);
    if (start < m_nextSnapshot && !isFirstResult)
        return;
    m_context.onResult(analyse(m_run, true), m_file.path());
    // Analysing millions of samples takes a while; it may use a fifth of this thread's time at most.
    m_nextSnapshot = start + std::max<Clock::duration>(std::chrono::milliseconds(35), 5 * (Clock::now() - start));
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
