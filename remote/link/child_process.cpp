#include "remote/link/child_process.h"

#include "core/events/failure.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace npuscope {

SocketPair::SocketPair()
{
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        throw Failure("no-shell", "A program cannot be started: " + lastSystemError() + ".", "");
    ours = Descriptor(ends[0]);
    theirs = Descriptor(ends[1]);
    fcntl(ours.get(), F_SETFL, O_NONBLOCK);
}

void setCommand(QProcess& process, const std::vector<std::string>& command)
{
    QStringList arguments;
    for (const auto& word : command)
        arguments << QString::fromStdString(word);
    process.setProgram(arguments.takeFirst());
    process.setArguments(arguments);
}

bool startChild(QProcess& process, const std::vector<std::string>& command, std::array<int, 3> streams,
                const std::function<void()>& prepare)
{
    setCommand(process, command);
    process.setProcessChannelMode(QProcess::ForwardedChannels);
    process.setInputChannelMode(QProcess::ForwardedInputChannel);
    process.setChildProcessModifier([streams, prepare] {
        dup2(streams[0], STDIN_FILENO);
        dup2(streams[1], STDOUT_FILENO);
        dup2(streams[2], STDERR_FILENO);
        prepare();
    });
    process.start();
    return process.waitForStarted();
}

} // namespace npuscope
