#include "core/events/descriptor.h"

#include <array>
#include <cerrno>
#include <system_error>

#include <sys/stat.h>
#include <unistd.h>

namespace npuscope {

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

std::string Descriptor::readUpTo(std::size_t limit) const
{
    std::string bytes;
    if (struct stat status{}; fstat(m_number, &status) == 0 && S_ISREG(status.st_mode))
        bytes.reserve(std::min(limit, static_cast<std::size_t>(status.st_size)));
    std::array<char, 65536> block{};
    while (bytes.size() < limit) {
        const auto count = ::read(m_number, block.data(), std::min(block.size(), limit - bytes.size()));
        if (count > 0)
            bytes.append(block.data(), static_cast<std::size_t>(count));
        else if (count == 0 || errno != EINTR)
            break;
    }
    return bytes;
}

std::string lastSystemError()
{
    return std::generic_category().message(errno);
}

} // namespace npuscope
