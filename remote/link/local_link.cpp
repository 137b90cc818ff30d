#include "remote/link/link.h"

#include <QProcess>

#include <unistd.h>

namespace npuscope {
namespace {

class LocalProcess final : public Process {
public:
    explicit LocalProcess(const std::string& script)
    {
        // A session of its own keeps a terminal's Ctrl+C from the agent, which the host stops in good order.
        m_process.setChildProcessModifier([] { setsid(); });
        m_process.start(QStringLiteral("/bin/sh"), {QStringLiteral("-c"), QString::fromStdString(script)});
        if (!m_process.waitForStarted())
            throw Failure("no-shell", "/bin/sh cannot be started: " + m_process.errorString().toStdString() + ".", "");
    }

    ~LocalProcess() override
    {
        m_process.closeWriteChannel();
        m_process.waitForFinished(2000);
    }

    std::size_t write(std::string_view bytes) override
    {
        constexpr qint64 bufferBytes = 1 << 20;
        const auto room = std::min(bufferBytes - m_process.bytesToWrite(), static_cast<qint64>(bytes.size()));
        return room <= 0 || m_process.state() != QProcess::Running
            ? 0
            : std::max<qint64>(m_process.write(bytes.data(), room), 0);
    }

    void closeInput() override { m_process.closeWriteChannel(); }

    std::string read(std::chrono::milliseconds timeout) override
    {
        if (m_process.bytesAvailable() == 0 && m_process.bytesToWrite() > 0)
            m_process.waitForBytesWritten(static_cast<int>(timeout.count()));
        else if (m_process.bytesAvailable() == 0)
            m_process.waitForReadyRead(static_cast<int>(timeout.count()));
        addErrors(m_process.readAllStandardError().toStdString());
        return m_process.readAllStandardOutput().toStdString();
    }

    bool hasEnded() override { return m_process.state() == QProcess::NotRunning && m_process.bytesAvailable() == 0; }

private:
    QProcess m_process;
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
