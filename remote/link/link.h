#pragma once

#include "core/events/failure.h"
#include "core/text/shell_words.h"

#include <chrono>
#include <memory>
#include <stop_token>
#include <string_view>

namespace npuscope {

/// A running command's byte streams. Destroying it closes its input, which is how the agent is told to end.
class Process {
public:
    virtual ~Process() = default;

    /// Takes what it can without blocking, and returns how much that was.
    virtual std::size_t write(std::string_view bytes) = 0;
    virtual void closeInput() = 0;
    /// Standard output. Waits up to `timeout`, and may return early with nothing.
    virtual std::string read(std::chrono::milliseconds timeout) = 0;
    /// True once all output has been read, or the connection is gone.
    virtual bool hasEnded() = 0;

    /// The end of what it has written to standard error.
    const std::string& errors() const { return m_errors; }

protected:
    void addErrors(std::string_view text);

private:
    std::string m_errors;
};

/// A way to run commands on a board. A link and its processes are made and destroyed on one thread, are used by one at
/// a time, and the link outlives them.
class Link {
public:
    virtual ~Link() = default;

    /// Runs one line of POSIX shell. Throws Failure.
    virtual std::unique_ptr<Process> start(const std::string& script) = 0;
};

/// The board that is this computer.
std::unique_ptr<Link> openLocalLink();

/// What is thrown when the user gives up waiting.
class Cancelled : public Failure {
public:
    Cancelled()
        : Failure("cancelled", "Stopped.", "")
    {
    }
};

void throwIfStopped(const std::stop_token& stop);

} // namespace npuscope
