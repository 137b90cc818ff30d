#pragma once

#include "remote/jobs/job_context.h"

#include <thread>

namespace npuscope::cli {

/// Writes "npuscope: MESSAGE" to standard error.
void complain(const std::string& message);
/// Writes to the file, or to standard output when there is none. Throws Failure.
void deliver(const std::string& text, const std::string& file = {});

bool isInteractive();
/// Asks on standard error and reads a line of standard input; nothing at its end.
std::optional<std::string> askLine(const std::string& question, bool mayEcho);

/// Shows a job's progress on standard error, and turns the first Ctrl+C or SIGTERM into a stop request.
class TerminalJob {
public:
    TerminalJob();
    TerminalJob(const TerminalJob&) = delete;
    TerminalJob& operator=(const TerminalJob&) = delete;
    ~TerminalJob();

    JobContext context;

private:
    void show(const Progress& progress);

    std::stop_source m_stop;
    std::string m_step;
    std::jthread m_signalWatch;
};

} // namespace npuscope::cli
