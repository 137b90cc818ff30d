#pragma once

#include "core/store/board_config.h"
#include "core/store/files.h"

#include <QProcess>
#include <QTemporaryDir>

namespace npuscope::test {

enum class Server { OpenSsh, Dropbear };
enum class Login { None, Password, Key, Interactive };
enum class Soc { Imx93, Imx8mp, Imx95, Tda4vm, Am62a };
/// How TI's ONNX Runtime takes its options. OldStruct also lacks the benchmark data and prints the 18-column table.
enum class TidlAbi { OldStruct, Struct, KeyValue };

struct BoardSpec {
    Server server = Server::Dropbear;
    Login login = Login::None;
    /// Runs the aarch64 agent, runtimes and stand-ins under QEMU. A TI board then needs TidlAbi::Struct. The
    /// i.MX 8M Plus and 95 have no such stand-ins.
    bool isAarch64 = false;
    Soc soc = Soc::Imx93;
    TidlAbi tidlAbi = TidlAbi::Struct;
};

/// A board as far as a test can have one: a real SSH server on loopback, without SFTP and with accounts of its own,
/// the real runtimes, stand-ins for the vendor's libraries, and a folder that stands for /dev, /sys and /proc.
class TestBoard {
public:
    static constexpr const char* password = "correct horse 'battery'";

    explicit TestBoard(BoardSpec spec = {});
    ~TestBoard();

    int port() const { return m_port; }
    std::string address() const { return "root@127.0.0.1:" + std::to_string(m_port); }
    BoardConfig config() const { return {.address = address()}; }
    /// Where a path of the board's is on this computer.
    Path file(const std::string& path) const { return m_root / "sysroot" / path.substr(1); }
    Path home() const { return m_root / "home"; }
    /// The private key that Login::Key accepts.
    Path keyFile() const { return m_root / "client key"; }

    void write(const std::string& path, std::string_view content) const;
    void remove(const std::string& path) const;
    /// For every later login.
    void setEnvironment(const std::string& name, const std::string& value) const;
    /// Restarts OpenSSH with these lines at the top of its configuration.
    void configureServer(const std::string& lines);
    /// Comes back on the same port with another host key.
    void reflash();
    /// Drops every connection, and comes back as it was.
    void restart();
    /// The ids of the agent's processes, workers included.
    std::vector<int> agentProcesses() const;
    /// Gives the board this computer's /proc/stat. Without it, other tests cannot make the board look busy.
    void shareProcessorLoad() const;

    /// The rest is for TI boards.
    void startDemo() const;
    bool isDemoRunning() const;
    /// The arguments of each call so far, a line each.
    std::string systemctlCalls() const;
    bool hasRunInitScript() const;
    /// Changes both what k3conf says and how long a run takes.
    void setC7xClock(std::uint64_t hertz) const;

private:
    void layOutNxpImage() const;
    void layOutImx93() const;
    void layOutImx8mp() const;
    void layOutImx95() const;
    void layOutShell() const;
    void layOutEmulation() const;
    void layOutAccounts() const;
    QStringList serverCommand() const;
    void start();
    void stop();

    BoardSpec m_spec;
    QTemporaryDir m_folder;
    Path m_root;
    int m_port = 0;
    std::string m_serverLines;
    QProcess m_server;
};

/// A loopback port on which nothing listens.
int freePort();

} // namespace npuscope::test
