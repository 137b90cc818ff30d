#include "remote/agent/python_stacks.h"

#include "remote/agent/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace npuscope::agent {
namespace {

constexpr std::size_t mostThreads = 64;
constexpr std::size_t deepestStack = 1200;
constexpr std::size_t mostCachedPages = 16;
constexpr int mostWalks = 3;
/// From Python 3.14 on, the low bits of a frame's code pointer are flags.
constexpr std::uint64_t tagBits = 7;

} // namespace

StackReader::StackReader(std::int64_t process)
    : m_memory(open(("/proc/" + std::to_string(process) + "/mem").c_str(), O_RDONLY | O_CLOEXEC))
{
    const bool hasEnded = errno == ENOENT || errno == ESRCH;
    if (!m_memory && !hasEnded)
        throw systemFailure("read the application's memory");
}

template <typename Number>
std::optional<Number> StackReader::numberAt(std::uint64_t address)
{
    constexpr auto pageBytes = sizeof Page::bytes;
    if (address % sizeof(Number) != 0)
        return std::nullopt;
    const auto start = address - address % pageBytes;
    auto page = std::ranges::find(m_pages, start, &Page::address);
    if (page == m_pages.end()) {
        if (m_pages.size() == mostCachedPages)
            m_pages.clear();
        page = m_pages.insert(m_pages.end(), {.address = start});
        if (pread(m_memory.get(), page->bytes.data(), pageBytes, static_cast<off_t>(start)) != pageBytes) {
            m_pages.pop_back();
            return std::nullopt;
        }
    }
    Number number{};
    std::memcpy(&number, &page->bytes[address - start], sizeof number);
    return number;
}

std::optional<StackReader::Walk> StackReader::walk(const PythonProcess& process, std::uint64_t state)
{
    const auto& layout = process.layout;
    auto frame = numberAt<std::uint64_t>(state + layout.currentFrame);
    if (frame && layout.indirectFrame >= 0)
        frame = numberAt<std::uint64_t>(*frame + layout.indirectFrame);
    Walk found;
    for (std::size_t depth = 0; frame && *frame != 0 && depth < deepestStack; ++depth) {
        found.outermostCode = numberAt<std::uint64_t>(*frame + layout.code).value_or(0) & ~tagBits;
        if (const auto known = process.code.find(found.outermostCode); known != process.code.end()) {
            const auto field = *frame + layout.instruction;
            const std::uint64_t offset = layout.instructionBase > 0
                ? numberAt<std::uint64_t>(field).value_or(0) - found.outermostCode - layout.instructionBase
                : numberAt<std::int32_t>(field).value_or(0) * static_cast<std::uint64_t>(layout.bytesPerIndex);
            const auto& code = known->second;
            found.frames.push_back({&code, code.lines.empty() ? 0 : code.lineAt(static_cast<std::int64_t>(offset))});
        }
        frame = numberAt<std::uint64_t>(*frame + layout.previousFrame);
    }
    if (frame != 0U)
        return std::nullopt;
    return found;
}

std::optional<PythonStack> StackReader::readThread(const PythonProcess& process, std::uint64_t state)
{
    const auto pthread = numberAt<std::uint64_t>(state + process.layout.pthread).value_or(0);
    const auto thread = numberAt<std::int32_t>(pthread + process.layout.nativeId).value_or(0);
    if (thread <= 0)
        return std::nullopt;
    std::optional<Walk> found;
    for (int attempt = 0; attempt < mostWalks; ++attempt) {
        found = walk(process, state);
        if (found && std::exchange(m_outermostCode[thread], found->outermostCode) == found->outermostCode)
            break;
        m_pages.clear();
    }
    if (!found)
        return std::nullopt;
    return PythonStack{thread, std::move(found->frames)};
}

std::optional<std::vector<PythonStack>> StackReader::read(const PythonProcess& process)
{
    if (m_outermostCode.size() > 4 * mostThreads)
        m_outermostCode.clear();
    std::vector<PythonStack> stacks;
    auto state = process.firstThread;
    for (std::size_t count = 0; state != 0 && count < mostThreads; ++count) {
        m_pages.clear();
        // A thread state starts with the address of the next newer one.
        const auto newer = numberAt<std::uint64_t>(state);
        if (!newer && count == 0)
            return std::nullopt;
        if (auto stack = readThread(process, state))
            stacks.push_back(std::move(*stack));
        state = newer.value_or(0);
    }
    return stacks;
}

} // namespace npuscope::agent
