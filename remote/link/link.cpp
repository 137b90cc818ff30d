#include "remote/link/link.h"

namespace npuscope {

void Process::addErrors(std::string_view text)
{
    constexpr std::size_t kept = 2000;
    m_errors += text;
    if (m_errors.size() > kept)
        m_errors.erase(0, m_errors.size() - kept);
}

void throwIfStopped(const std::stop_token& stop)
{
    if (stop.stop_requested())
        throw Cancelled();
}

} // namespace npuscope
