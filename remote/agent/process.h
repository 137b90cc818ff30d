#pragma once

#include "core/events/descriptor.h"
#include "core/events/failure.h"
#include "core/events/json.h"

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>

namespace npuscope::agent {

struct Pipe {
    /// Both ends close on exec. Throws Failure.
    Pipe();

    Descriptor readEnd;
    Descriptor writeEnd;
};

/// A forked child and its process group, which end with this object. The child also ends with its parent.
class Child {
public:
    /// `main` runs in the child and returns its exit status. Throws Failure.
    explicit Child(const std::function<int()>& main);
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() { kill(); }

    pid_t id() const { return m_id; }
    bool hasEnded() const;
    /// Gives it up to `patience` to end by itself.
    void waitFor(std::chrono::milliseconds patience) const;
    /// Signals the whole group.
    void signal(int number) const;
    /// Returns the wait status. A process stuck in a driver cannot be killed, so the wait is bounded.
    int kill();
    /// User and system time of the child and of the children that it waited for; known after kill().
    double processorSeconds() const { return m_processorSeconds; }

private:
    pid_t m_id;
    double m_processorSeconds = 0;
};

/// In ascending order.
std::vector<pid_t> allProcesses();
/// Nothing for a process that has ended.
std::optional<pid_t> livingParentOf(pid_t process);

Failure systemFailure(const std::string& action);

/// `variables` is an object of names and values.
void setEnvironment(const Json& variables);

/// Replaces this process with a program on the PATH. Returns only on failure, with errno set.
void execute(std::vector<std::string> command);

} // namespace npuscope::agent
