#include "remote/agent/stack_sampler.h"

#include "core/events/limits.h"
#include "remote/agent/process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace npuscope::agent {
namespace {

using namespace std::chrono_literals;

constexpr auto sendingPeriod = 250ms;
/// Past this many, a new stack counts as the longest known part of it.
constexpr std::size_t mostStackNodes = 100'000;
/// Sampling pauses while this much waits for a host that does not read.
constexpr std::size_t mostUnsentBytes = 4 * limits::mebibyte;

template <typename... Numbers>
std::string numberFields(Numbers... numbers)
{
    return ((" " + std::to_string(numbers)) + ...);
}

} // namespace

StackSampler::StackSampler(double hertz, const Descriptor& events)
    : m_events(events)
    , m_announcements(memfd_create("python-code", MFD_CLOEXEC))
    , m_period(std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(1 / hertz)))
{
    if (!m_announcements)
        throw systemFailure("create a file in memory");
}

std::string StackSampler::announcementPath() const
{
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(m_announcements.get());
}

void StackSampler::readAnnouncements()
{
    const auto position = lseek(m_announcements.get(), 0, SEEK_CUR);
    if (struct stat status{}; fstat(m_announcements.get(), &status) != 0 || status.st_size == position)
        return;
    m_unreadAnnouncement += m_announcements.tryReadUpTo(limits::mebibyte).value_or("");
    // What has been read need not take memory, and a program may start Pythons without end.
    fallocate(m_announcements.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, position);
    std::string_view rest = m_unreadAnnouncement;
    for (auto end = rest.find('\n'); end != std::string_view::npos; end = rest.find('\n')) {
        readAnnouncement(rest.substr(0, end), m_processes);
        rest.remove_prefix(end + 1);
    }
    m_unreadAnnouncement = rest;
}

std::size_t StackSampler::nodeOf(std::size_t parent, const PythonFrame& frame)
{
    const auto [function, isNewFunction] = m_functions.try_emplace(frame.code->function, m_functions.size());
    if (isNewFunction)
        m_nameLines += "F" + numberFields(function->second) + " " + function->first + "\n";
    const std::tuple key(parent, function->second, frame.line);
    if (m_nodes.size() >= mostStackNodes && !m_nodes.contains(key))
        return parent;
    const auto [node, isNewNode] = m_nodes.try_emplace(key, m_nodes.size() + 1);
    if (isNewNode)
        m_nameLines += "N" + numberFields(node->second, parent, function->second, frame.line) + "\n";
    return node->second;
}

void StackSampler::add(std::int64_t process, const PythonStack& stack, std::int64_t time)
{
    Repeat sample{.start = time, .end = time, .count = 1, .wrappedKind = "-"};
    for (auto frame = stack.frames.rbegin(); frame != stack.frames.rend(); ++frame) {
        if (frame->code->function.empty()) {
            sample.wrappedKind = frame->code->wrappedKind;
            break;
        }
        sample.node = nodeOf(sample.node, *frame);
    }
    const ThreadId thread(process, stack.thread);
    auto& repeat = m_repeats[thread];
    if (repeat.count > 0 && repeat.node == sample.node && repeat.wrappedKind == sample.wrappedKind) {
        repeat.end = time;
        ++repeat.count;
        return;
    }
    close(thread, std::exchange(repeat, std::move(sample)));
}

void StackSampler::close(const ThreadId& thread, const Repeat& repeat)
{
    if (repeat.count > 0)
        m_sampleLines += "S"
            + numberFields(thread.first, thread.second, repeat.start, repeat.end, repeat.count, repeat.node) + " "
            + repeat.wrappedKind + "\n";
}

bool StackSampler::sampleProcess(std::int64_t id, PythonProcess& process)
{
    try {
        if (!std::exchange(process.isOpen, true))
            m_readers.insert_or_assign(id, StackReader(id));
    } catch (const Failure& failure) {
        if (!std::exchange(m_hasComplained, true))
            m_nameLines += "X " + failure.problem().cause + "\n";
        return false;
    }
    const auto time = std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
    const auto stacks = m_readers.at(id).read(process);
    if (!stacks)
        return false;
    for (const auto& stack : *stacks)
        add(id, stack, time);
    return true;
}

void StackSampler::sampleProcesses()
{
    for (auto process = m_processes.begin(); process != m_processes.end();) {
        if (sampleProcess(process->first, process->second)) {
            ++process;
        } else {
            m_readers.erase(process->first);
            process = m_processes.erase(process);
        }
    }
}

void StackSampler::send()
{
    for (const auto& [thread, repeat] : std::exchange(m_repeats, {}))
        close(thread, repeat);
    if (!m_nameLines.empty())
        m_unsent += encode(Event("stack_names", {}, std::exchange(m_nameLines, {})));
    if (!m_sampleLines.empty())
        m_unsent += encode(Event("stacks", {}, std::exchange(m_sampleLines, {})));
    if (!m_unsent.empty())
        m_unsent.erase(0, std::max<ssize_t>(write(m_events.get(), m_unsent.data(), m_unsent.size()), 0));
}

void StackSampler::sampleIfDue()
{
    const auto now = Clock::now();
    if (now < m_nextSample)
        return;
    if (m_unsent.size() < mostUnsentBytes)
        sampleProcesses();
    readAnnouncements();
    if (now >= m_nextSending) {
        send();
        m_nextSending = now + sendingPeriod;
    }
    // Slots that have passed while this process waited for a core are skipped.
    m_slot += m_period * std::max<Clock::rep>(1, (now - m_slot) / m_period);
    m_nextSample = m_slot + Clock::duration(std::uniform_int_distribution<Clock::rep>(0, m_period.count())(m_random));
}

void StackSampler::finish()
{
    send();
}

} // namespace npuscope::agent
