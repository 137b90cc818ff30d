#pragma once

#include "remote/agent/host_channel.h"
#include "remote/agent/python_stacks.h"

#include <random>
#include <tuple>

namespace npuscope::agent {

/// Samples the stacks of every Python that announces itself, and writes `stack_names` and `stacks` events.
///
/// Time is cut into slots, with one sample at a random moment in each. That cannot fall into step with a frame, and
/// it is more exact than as many samples at independent moments. It must run in an ancestor of
/// the Pythons, since Yama lets only those read their memory.
class StackSampler {
public:
    /// `events` must not block. Throws Failure.
    StackSampler(double hertz, const Descriptor& events);

    /// The file that the hooks append to.
    std::string announcementPath() const;
    Clock::time_point nextSampleTime() const { return m_nextSample; }
    void sampleIfDue();
    /// Sends all that is held back.
    void finish();

private:
    /// Consecutive samples of one thread that found the same stack.
    struct Repeat {
        std::int64_t start = 0;
        std::int64_t end = 0;
        std::size_t count = 0;
        std::size_t node = 0;
        std::string wrappedKind;
    };
    using ThreadId = std::pair<std::int64_t, std::int64_t>;

    void readAnnouncements();
    void sampleProcesses();
    /// False if the process is gone, or cannot be read.
    bool sampleProcess(std::int64_t id, PythonProcess& process);
    void add(std::int64_t process, const PythonStack& stack, std::int64_t time);
    std::size_t nodeOf(std::size_t parent, const PythonFrame& frame);
    void close(const ThreadId& thread, const Repeat& repeat);
    void send();

    const Descriptor& m_events;
    Descriptor m_announcements;
    std::string m_unreadAnnouncement;
    Clock::duration m_period;
    Clock::time_point m_slot = Clock::now();
    Clock::time_point m_nextSample = m_slot;
    Clock::time_point m_nextSending = m_slot;
    std::minstd_rand m_random{static_cast<std::minstd_rand::result_type>(m_slot.time_since_epoch().count())};

    std::map<std::int64_t, PythonProcess> m_processes;
    std::map<std::int64_t, StackReader> m_readers;
    std::map<std::string, std::size_t> m_functions;
    /// By parent, function and line. Node 0 is the empty stack.
    std::map<std::tuple<std::size_t, std::size_t, std::int64_t>, std::size_t> m_nodes;
    std::map<ThreadId, Repeat> m_repeats;
    std::string m_nameLines;
    std::string m_sampleLines;
    std::string m_unsent;
    bool m_hasComplained = false;
};

} // namespace npuscope::agent
