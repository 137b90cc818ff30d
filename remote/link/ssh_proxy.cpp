#include "remote/link/ssh_proxy.h"

#include "core/text/strings.h"

#include <csignal>

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope::ssh {

Proxy::Proxy(const Destination& destination)
    : m_destination(destination)
    , m_complaints(memfd_create("proxy-errors", MFD_CLOEXEC))
{
    // It keeps the terminal for its questions, but must outlive a Ctrl+C, after which the agent is stopped in order.
    if (!startChild(m_process, destination.proxy, {m_stream.theirs.get(), m_stream.theirs.get(), m_complaints.get()},
                    [] { static_cast<void>(std::signal(SIGINT, SIG_IGN)); }))
        throw failure(m_process.errorString().toStdString());
    m_stream.theirs.close();
}

Proxy::~Proxy()
{
    m_process.terminate();
    m_process.waitForFinished(1000);
}

Failure Proxy::failure(const std::string& reason) const
{
    constexpr off_t kept = 600;
    struct stat file { };
    fstat(m_complaints.get(), &file);
    std::string text(kept, '\0');
    const auto count = pread(m_complaints.get(), text.data(), text.size(), std::max<off_t>(file.st_size - kept, 0));
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
    auto why = printable(trimmed(trimmed(text).empty() ? reason : text));
    if (!why.ends_with('.'))
        why += '.';
    return {"unreachable",
            m_destination.describe() + " cannot be reached through \"" + printable(m_destination.proxyLine)
                + "\": " + why,
            "Check that \"ssh " + m_destination.alias + " true\" works without a question from the jump host."};
}

} // namespace npuscope::ssh
