#pragma once

#include "core/session/run_file.h"
#include "remote/jobs/job_context.h"

#include <chrono>

namespace npuscope {

/// One run in the making: each event goes to its file first, then into the run, and snapshots go to the context.
///
/// A run that is full is ended, and the recording carries on as a new run in a new file. Each says so in a note.
class Recorder {
public:
    Recorder(const Path& folder, const Event& header, const JobContext& context);

    /// Stamps the event with `at`, in ms since the run began, which gives a replay its pace.
    void record(Event event);
    void recordAll(const std::vector<Event>& events);
    /// Ends the run and publishes its final result.
    ResultPtr finish(bool wasStopped);
    /// Ends the run with a problem. It does not throw, for the problem may be that nothing can be written.
    void abort(const Failure& failure);

    const Run& run() const { return m_run; }
    /// The runs that filled up before this one, oldest first.
    const Results& fullRuns() const { return m_fullRuns; }

private:
    using Clock = std::chrono::steady_clock;

    bool hasRoomFor(const Event& event) const;
    void carryOnInNewFile();
    void store(Event& event);
    void publishSnapshot(bool isUrgent);

    const JobContext& m_context;
    Event m_header;
    RunFileWriter m_file;
    Run m_run;
    /// The events that a new file would start with.
    std::vector<Event> m_description;
    Results m_fullRuns;
    Clock::time_point m_nextSnapshot;
    bool m_hasSamples = false;
    Clock::time_point m_start = Clock::now();
};

} // namespace npuscope
