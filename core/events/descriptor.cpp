#include "core/events/descriptor.h"

#include "core/events/failure.h"

#include <array>
#include <cerrno>
#include <memory>
#include <system_error>

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope {
namespace {

/// Page faults are most of the cost of reading a large file that is already cached.
void askForHugePages(std::string& buffer)
{
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    void* start = buffer.data();
    auto room = buffer.capacity();
    if (std::align(hugePage, hugePage, start, room))
        madvise(start, room - room % hugePage, MADV_HUGEPAGE);
}

} // namespace

void Descriptor::close()
{
    if (m_number >= 0)
        ::close(release());
}

bool Descriptor::writeAll(std::string_view bytes) const
{
    while (!bytes.empty()) {
        const auto written = ::write(m_number, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0)
            bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    return true;
}

std::optional<std::string> Descriptor::tryReadUpTo(std::size_t limit) const
{
    std::string bytes;
    if (struct stat status{}; fstat(m_number, &status) == 0 && S_ISREG(status.st_mode)) {
        bytes.reserve(std::min(limit, static_cast<std::size_t>(status.st_size)));
        askForHugePages(bytes);
    }
    std::array<char, 65536> block{};
    while (bytes.size() < limit) {
        const auto count = ::read(m_number, block.data(), std::min(block.size(), limit - bytes.size()));
        if (count > 0)
            bytes.append(block.data(), static_cast<std::size_t>(count));
        else if (count == 0 || errno == EAGAIN)
            break;
        else if (errno != EINTR)
            return std::nullopt;
    }
    return bytes;
}

std::string Descriptor::readUpTo(std::size_t limit) const
{
    auto bytes = tryReadUpTo(limit);
    if (!bytes)
        throw Failure("cannot-read", "A file cannot be read: " + lastSystemError() + ".", "Check the disk.");
    return std::move(*bytes);
}

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

} // namespace npuscope
