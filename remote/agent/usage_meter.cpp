#include "remote/agent/usage_meter.h"

#include "remote/agent/facts.h"
#include "remote/agent/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>

namespace npuscope::agent {
namespace {

std::string readStartOf(const std::string& path, std::size_t bytes)
{
    return Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)).tryReadUpTo(bytes).value_or("");
}

/// The first line is the sum of the others, which follow at once.
Json coreLines()
{
    constexpr std::size_t enoughBytes = 4096;
    const auto text = readStartOf(locate("/proc/stat"), enoughBytes);
    Json::Array lines;
    for (auto start = text.find("\ncpu"); start != std::string::npos; start = text.find("\ncpu", start + 1)) {
        if (const auto end = text.find('\n', start + 1); end != std::string::npos)
            lines.emplace_back(text.substr(start + 1, end - start - 1));
    }
    return lines;
}

} // namespace

UsageMeter::UsageMeter(pid_t ancestor)
    : m_ancestor(ancestor)
{
}

void UsageMeter::findDescendants()
{
    std::map<pid_t, pid_t> parents;
    for (const auto id : allProcesses()) {
        const auto known = m_parents.find(id);
        // An orphan of the application's gets the ancestor as its parent.
        const bool isSettled = known != m_parents.end() && (known->second == 0 || parents.contains(known->second));
        parents[id] = isSettled ? known->second : livingParentOf(id).value_or(0);
    }
    m_parents = std::move(parents);
    m_descendants = {m_ancestor};
    for (std::size_t index = 0; index < m_descendants.size() && index <= m_parents.size(); ++index) {
        for (const auto& [id, parent] : m_parents) {
            if (parent == m_descendants[index])
                m_descendants.push_back(id);
        }
    }
    m_descendants.erase(m_descendants.begin());
}

std::int64_t UsageMeter::residentBytes() const
{
    std::int64_t pages = 0;
    for (const auto id : m_descendants) {
        // "SIZE RESIDENT ...", in pages.
        const auto text = readStartOf("/proc/" + std::to_string(id) + "/statm", 128);
        if (const auto space = text.find(' '); space != std::string::npos)
            pages += std::strtoll(&text[space], nullptr, 10);
    }
    return pages * sysconf(_SC_PAGESIZE);
}

void UsageMeter::sendIfDue(HostChannel& host)
{
    constexpr std::chrono::milliseconds period(100);
    constexpr int roundsBetweenSearches = 5;
    const auto now = Clock::now();
    if (now < m_next)
        return;
    m_next = now + period;
    if (m_round++ % roundsBetweenSearches == 0 || m_descendants.empty())
        findDescendants();
    host.send(Event("usage",
                    {{"ns", std::chrono::nanoseconds(now.time_since_epoch()).count()},
                     {"cores", coreLines()},
                     {"resident_bytes", residentBytes()}}));
}

} // namespace npuscope::agent
