#include "remote/link/ssh_steps.h"

#include <QDeadlineTimer>
#include <QEventLoop>
#include <QNetworkProxy>
#include <QTcpSocket>
#include <QTimer>

#include <fcntl.h>

namespace npuscope::ssh {
namespace {

Failure unreachable(const std::string& host, int port, const QTcpSocket& socket)
{
    const auto where = host + " port " + std::to_string(port);
    switch (socket.error()) {
    case QAbstractSocket::HostNotFoundError:
        return {"unreachable", "The name " + host + " is not known.",
                "Check its spelling, or use the board's IP address."};
    case QAbstractSocket::ConnectionRefusedError:
        return {"unreachable", where + " refused the connection.",
                "Check the port, and that the board has finished booting and runs an SSH server."};
    default:
        const bool timedOut = socket.error() == QAbstractSocket::UnknownSocketError;
        return {"unreachable",
                where + " cannot be reached: "
                    + (timedOut ? "there was no answer in 10 s" : socket.errorString().toStdString()) + ".",
                "Check the board's power, cable and address."};
    }
}

} // namespace

Descriptor connectSocket(const std::string& host, int port, const std::stop_token& stop)
{
    Descriptor connected;
    QEventLoop loop;
    QTcpSocket socket;
    socket.setProxy(QNetworkProxy::NoProxy);
    // The socket is taken away at once, before Qt can read the server's first line into its own buffer.
    QObject::connect(&socket, &QTcpSocket::connected, &loop, [&] {
        socket.setSocketOption(QAbstractSocket::LowDelayOption, 1);
        connected = Descriptor(fcntl(static_cast<int>(socket.socketDescriptor()), F_DUPFD_CLOEXEC, 3));
        socket.abort();
        loop.quit();
    });

    const QDeadlineTimer deadline(timeout);
    QTimer watch;
    watch.callOnTimeout(&loop, [&] {
        if (stop.stop_requested() || deadline.hasExpired() || socket.state() == QAbstractSocket::UnconnectedState)
            loop.quit();
    });
    watch.start(20);
    socket.connectToHost(QString::fromStdString(host), static_cast<quint16>(port));
    if (!connected)
        loop.exec();
    throwIfStopped(stop);
    if (!connected)
        throw unreachable(host, port, socket);
    return connected;
}

} // namespace npuscope::ssh
