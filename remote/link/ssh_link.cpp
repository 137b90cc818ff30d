#include "remote/link/ssh_steps.h"

#include "core/text/strings.h"
#include "remote/link/ssh_host_key.h"
#include "remote/link/ssh_proxy.h"

#include <array>

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace npuscope {
namespace {

using namespace std::chrono_literals;

void waitForSocket(ssh_session session, std::chrono::milliseconds timeout)
{
    const bool wantsToWrite = (ssh_get_poll_flags(session) & SSH_WRITE_PENDING) != 0;
    pollfd socket{ssh_get_fd(session), static_cast<short>(POLLIN | (wantsToWrite ? POLLOUT : 0)), 0};
    // Without a terminal, a server holds a small packet back until its last is acknowledged, which Linux delays by 40
    // ms. The option does not last, and fails harmlessly on a proxy command's pipe.
    const int on = 1;
    setsockopt(socket.fd, IPPROTO_TCP, TCP_QUICKACK, &on, sizeof on);
    poll(&socket, 1, static_cast<int>(timeout.count()));
}

/// Drives a non-blocking call of libssh to its result, which is SSH_AGAIN if the server does not answer in time.
int repeatUntilAnswered(ssh_session session, std::chrono::seconds patience, const std::stop_token& stop,
                        const std::function<int()>& call)
{
    ssh_set_blocking(session, 0);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    int result = call();
    for (; result == SSH_AGAIN && std::chrono::steady_clock::now() < deadline; result = call()) {
        throwIfStopped(stop);
        waitForSocket(session, 20ms);
    }
    return result;
}

class SshProcess final : public Process {
public:
    SshProcess(ssh_session session, const std::string& command)
        : m_session(session)
    {
        // Dropbear closes a channel that has no command yet when it reaps the child of an earlier one.
        constexpr int attempts = 4;
        for (int attempt = 0; attempt < attempts; ++attempt) {
            if (start(command))
                return;
        }
        throw Failure("no-shell", joined({"The board does not run commands over SSH.", ssh_get_error(session)}, " "),
                      "Check that the account has a shell and may use it.");
    }

    std::size_t write(std::string_view bytes) override
    {
        // Within the server's window, libssh neither blocks nor buffers without bound.
        const auto room =
            static_cast<std::uint32_t>(std::min<std::size_t>(bytes.size(), ssh_channel_window_size(m_channel.get())));
        if (room == 0 || ssh_channel_is_open(m_channel.get()) == 0)
            return 0;
        return static_cast<std::size_t>(std::max(0, ssh_channel_write(m_channel.get(), bytes.data(), room)));
    }

    void closeInput() override { ssh_channel_send_eof(m_channel.get()); }

    std::string read(std::chrono::milliseconds timeout) override
    {
        const auto window = ssh_channel_window_size(m_channel.get());
        auto bytes = drain();
        if (!bytes.empty() || hasEnded() || ssh_channel_window_size(m_channel.get()) != window)
            return bytes;
        waitForSocket(m_session, timeout);
        return drain();
    }

    bool hasEnded() override
    {
        const bool isClosed = ssh_channel_is_eof(m_channel.get()) != 0 || ssh_channel_is_closed(m_channel.get()) != 0;
        return m_isBroken || (m_isDrained && (isClosed || ssh_is_connected(m_session) == 0));
    }

private:
    /// No terminal is requested, as it would merge and alter the streams.
    bool start(const std::string& command)
    {
        m_channel.reset(ssh_channel_new(m_session));
        auto* channel = m_channel.get();
        return channel && isGranted([&] { return ssh_channel_open_session(channel); }) && isGranted([&] {
                   const int result = ssh_channel_request_exec(channel, command.c_str());
                   return result == SSH_AGAIN && ssh_channel_is_closed(channel) != 0 ? SSH_ERROR : result;
               });
    }

    bool isGranted(const std::function<int()>& request)
    {
        const int result = repeatUntilAnswered(m_session, ssh::timeout, {}, request);
        if (result == SSH_AGAIN)
            throw Failure("unreachable", "The board gave no answer in 10 s after the login.",
                          "Check the board's power and network, then connect again.");
        return result == SSH_OK;
    }

    /// Standard error goes first: reading it may pull standard output into libssh's buffer, where no wait sees it.
    std::string drain()
    {
        addErrors(drainStream(1));
        auto bytes = drainStream(0);
        m_isDrained = bytes.empty();
        return bytes;
    }

    /// libssh's versions disagree on what "nothing yet" and "the end" return, so only SSH_ERROR is relied on.
    std::string drainStream(int isError)
    {
        constexpr std::size_t mostAtOnce = 1U << 20U;
        std::string bytes;
        while (bytes.size() < mostAtOnce) {
            const int count = ssh_channel_read_nonblocking(m_channel.get(), m_block.data(),
                                                           static_cast<std::uint32_t>(m_block.size()), isError);
            m_isBroken |= count == SSH_ERROR && isError == 0;
            if (count <= 0)
                break;
            bytes.append(m_block.data(), static_cast<std::size_t>(count));
        }
        return bytes;
    }

    ssh_session m_session;
    std::unique_ptr<ssh_channel_struct, decltype(&ssh_channel_free)> m_channel{nullptr, ssh_channel_free};
    std::array<char, 65536> m_block{};
    bool m_isBroken = false;
    bool m_isDrained = false;
};

/// A socket lent to libssh. Some versions close it and some do not, so it is closed here only if it is still open.
class LentSocket {
public:
    LentSocket() = default;
    LentSocket(const LentSocket&) = delete;
    LentSocket& operator=(const LentSocket&) = delete;
    ~LentSocket()
    {
        if (m_number >= 0 && inodeOf(m_number) == m_inode)
            close(m_number);
    }

    void lend(Descriptor socket, ssh_session session)
    {
        m_number = socket.release();
        m_inode = inodeOf(m_number);
        ssh_options_set(session, SSH_OPTIONS_FD, &m_number);
    }

private:
    static ino_t inodeOf(int number)
    {
        struct stat status { };
        return fstat(number, &status) == 0 && S_ISSOCK(status.st_mode) ? status.st_ino : 0;
    }

    int m_number = -1;
    ino_t m_inode = 0;
};

class SshLink final : public Link {
public:
    SshLink(const SshAddress& address, const SshOptions& options, const std::stop_token& stop)
        : m_destination(ssh::resolve(address, stop))
    {
        auto* session = m_session.get();
        const ssh::KnownHosts knownHosts(m_destination, options);
        ssh::configure(session, m_destination);
        ssh::chooseAlgorithms(session, m_destination, knownHosts.keyTypes());
        connect(stop);
        knownHosts.verify(session, options.prompts);
        throwIfStopped(stop);
        ssh::logIn(session, m_destination.host, options);
    }

    ~SshLink() override
    {
        ssh_set_blocking(m_session.get(), 0);
        ssh_disconnect(m_session.get());
    }

    /// The login shell may be any shell, so it is only asked to start a POSIX one.
    std::unique_ptr<Process> start(const std::string& script) override
    {
        return std::make_unique<SshProcess>(m_session.get(), "exec sh -c " + shellQuoted(script));
    }

private:
    void connect(const std::stop_token& stop)
    {
        auto* session = m_session.get();
        if (m_destination.proxy.empty())
            m_socket.lend(ssh::connectSocket(m_destination.host, m_destination.port, stop), session);
        else
            m_socket.lend(m_proxy.emplace(m_destination).takeSocket(), session);

        // A jump host may ask for a password on the terminal.
        const auto patience = m_proxy ? 60s : ssh::timeout;
        const int result = repeatUntilAnswered(session, patience, stop, [&] { return ssh_connect(session); });
        if (result == SSH_AGAIN)
            throw noSession("there was no answer in " + std::to_string(patience.count()) + " s");
        if (result != SSH_OK)
            throw noSession(ssh_get_error(session));
        // libssh makes the socket blocking, and would then wait in send() for as long as the link stands still.
        fcntl(ssh_get_fd(session), F_SETFL, O_NONBLOCK);
        ssh_set_blocking(session, 1);
    }

    Failure noSession(const std::string& reason) const
    {
        if (const auto mismatch = ssh::findAlgorithmMismatch(reason, m_destination))
            return *mismatch;
        if (m_proxy)
            return m_proxy->failure(reason);
        return {"unreachable", m_destination.describe() + " gave no SSH session: " + printable(reason) + ".",
                "Check that the board is up, and that its SSH server listens on that port."};
    }

    ssh::Destination m_destination;
    std::optional<ssh::Proxy> m_proxy;
    LentSocket m_socket;
    ssh::Session m_session{ssh_new(), ssh_free};
};

} // namespace

std::unique_ptr<Link> openSshLink(const SshAddress& address, const SshOptions& options, const std::stop_token& stop)
{
    return std::make_unique<SshLink>(address, options, stop);
}

} // namespace npuscope
