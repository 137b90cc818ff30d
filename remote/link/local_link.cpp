#include "remote/link/child_process.h"
#include "remote/link/link.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace npuscope {
namespace {

class LocalProcess final : public Process {
public:
    explicit LocalProcess(const std::string& script)
    {
        // A session of its own keeps a terminal's Ctrl+C from the agent, which the host stops in good order.
        if (!startChild(m_process, {"/bin/sh", "-c", script},
                        {m_input.theirs.get(), m_output.theirs.get(), m_complaints.theirs.get()}, [] { setsid(); }))
            throw Failure("no-shell", "/bin/sh cannot be started: " + m_process.errorString().toStdString() + ".", "");
        for (auto* stream : {&m_input, &m_output, &m_complaints})
            stream->theirs.close();
    }

    ~LocalProcess() override
    {
        m_input.ours.close();
        m_output.ours.close();
        m_process.waitForFinished(2000);
    }

    std::size_t write(std::string_view bytes) override
    {
        const auto count = send(m_input.ours.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        m_isInputFull = count < 0 && errno == EAGAIN;
        return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    }

    void closeInput() override { m_input.ours.close(); }

    std::string read(std::chrono::milliseconds timeout) override
    {
        std::array<pollfd, 3> waits{{{m_output.ours.get(), POLLIN, 0},
                                     {m_complaints.ours.get(), POLLIN, 0},
                                     {m_isInputFull ? m_input.ours.get() : -1, POLLOUT, 0}}};
        poll(waits.data(), waits.size(), static_cast<int>(timeout.count()));
        addErrors(take(m_complaints.ours));
        return take(m_output.ours);
    }

    /// Standard error counts too, as last words follow the end of the output.
    bool hasEnded() override { return !m_output.ours && !m_complaints.ours; }

private:
    /// Closes the stream at its end.
    std::string take(Descriptor& stream)
    {
        const auto count = ::read(stream.get(), m_block.data(), m_block.size());
        if (count > 0)
            return {m_block.data(), static_cast<std::size_t>(count)};
        if (count == 0 || (errno != EAGAIN && errno != EINTR))
            stream.close();
        return {};
    }

    SocketPair m_input;
    SocketPair m_output;
    SocketPair m_complaints;
    QProcess m_process;
    std::array<char, 262144> m_block{};
    bool m_isInputFull = false;
};

class LocalLink final : public Link {
public:
    std::unique_ptr<Process> start(const std::string& script) override
    {
        return std::make_unique<LocalProcess>(script);
    }
};

} // namespace

std::unique_ptr<Link> openLocalLink()
{
    return std::make_unique<LocalLink>();
}

} // namespace npuscope
