#include "tests/boards/test_board.h"

#include "core/text/strings.h"
#include "remote/link/link.h"
#include "tests/boards/ti/board_state.h"
#include "tests/boards/ti/image.h"
#include "tests/support/support.h"

#include <QTcpServer>
#include <QTcpSocket>

#include <fmt/format.h>

#include <csignal>
#include <fstream>
#include <thread>

#include <crypt.h>
#include <unistd.h>

namespace npuscope::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

void put(const Path& path, std::string_view content,
         fs::perms permissions = fs::perms::owner_read | fs::perms::owner_write)
{
    makeFolder(path.parent_path());
    std::ofstream(path) << content;
    fs::permissions(path, permissions);
}

void mustRun(const std::vector<std::string>& command)
{
    if (const auto outcome = runProgram(command); outcome.status != 0)
        throw std::runtime_error(command[0] + " failed: " + outcome.errors);
}

/// A server's children carry its connections, or for an ordinary user of OpenSSH, their children. The commands that
/// they started live on.
void killConnections(pid_t server)
{
    std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", server));
    for (pid_t id = 0; children >> id;) {
        std::string program;
        std::ifstream(fmt::format("/proc/{}/comm", id)) >> program;
        if (program.starts_with("sshd") || program == "dropbear") {
            killConnections(id);
            kill(id, SIGKILL);
        }
    }
}

} // namespace

int freePort()
{
    QTcpServer server;
    if (!server.listen(QHostAddress::LocalHost))
        throw std::runtime_error("no free port on loopback");
    return server.serverPort();
}

TestBoard::TestBoard(BoardSpec spec)
    : m_spec(spec)
    , m_root(m_folder.path().toStdString())
    , m_port(freePort())
{
    layOutShell();
    layOutAccounts();
    if (spec.soc == Soc::Imx93)
        layOutImx93();
    else if (spec.soc == Soc::Imx8mp)
        layOutImx8mp();
    else if (spec.soc == Soc::Imx95)
        layOutImx95();
    else
        layOutTiImage(*this, spec);
    if (spec.isAarch64)
        layOutEmulation();
    start();
}

TestBoard::~TestBoard()
{
    stop();
    for (const int id : agentProcesses())
        kill(id, SIGKILL);
}

void TestBoard::write(const std::string& path, std::string_view content) const
{
    // Links lead out of the board, to built libraries and to this computer's /proc.
    if (fs::is_symlink(file(path)))
        fs::remove(file(path));
    put(file(path), content);
}

void TestBoard::remove(const std::string& path) const
{
    fs::remove_all(file(path));
}

void TestBoard::setEnvironment(const std::string& name, const std::string& value) const
{
    std::ofstream(m_root / "environment", std::ios::app) << "export " << shellQuoted(name + "=" + value) << '\n';
}

void TestBoard::shareProcessorLoad() const
{
    remove("/proc/stat");
    fs::create_symlink("/proc/stat", file("/proc/stat"));
}

void TestBoard::startDemo() const
{
    mustRun({"env", "NPUSCOPE_SYSROOT=" + (m_root / "sysroot").string(), file("/usr/bin/edgeai-demo"), "start"});
}

bool TestBoard::isDemoRunning() const
{
    return fs::exists(file(standin::demoPidFile));
}

std::string TestBoard::systemctlCalls() const
{
    return fs::exists(file(systemctlLog)) ? readFile(file(systemctlLog)) : "";
}

bool TestBoard::hasRunInitScript() const
{
    return fs::exists(file(initScriptMarker));
}

void TestBoard::setC7xClock(std::uint64_t hertz) const
{
    makeFolder(file(standin::clockFile).parent_path());
    writeFile(file(standin::clockFile), fmt::format("{}\n", hertz));
}

void TestBoard::layOutNxpImage() const
{
    write("/proc/sys/kernel/osrelease", "6.6.36-lts-next\n");
    write("/proc/cpuinfo", "processor\t: 0\nSerial\t\t: 00000000c0ffee42\n");
    write("/etc/os-release", "ID=fsl-imx-xwayland\nPRETTY_NAME=\"Stand-in board\"\n");
    write("/sys/class/thermal/thermal_zone0/temp", "48350\n");
    makeFolder(file("/usr/lib"));
    const std::string machine = m_spec.isAarch64 ? "aarch64" : NPUSCOPE_HOST_MACHINE;
    fs::create_symlink(NPUSCOPE_DEPS "/tflite/" + machine + "/liblitert-lm.so",
                       file("/usr/lib/libtensorflow-lite.so.2.23.0"));
}

void TestBoard::layOutImx93() const
{
    layOutNxpImage();
    write("/proc/device-tree/model", "NXP i.MX93 11X11 FRDM board\0"sv);
    write("/proc/device-tree/compatible", "fsl,imx93-11x11-frdm\0fsl,imx93\0"sv);
    write("/sys/devices/soc0/soc_id", "i.MX93\n");
    write("/sys/class/remoteproc/remoteproc0/state", "offline\n");
    write("/sys/class/remoteproc/remoteproc0/firmware", "rproc-imx-rproc-fw\n");
    write("/sys/kernel/debug/clk/ml_root/clk_rate", "1000000000\n");
    write("/dev/ethosu0", "");
    fs::create_symlink(m_spec.isAarch64 ? NPUSCOPE_STAND_IN_AARCH64 : NPUSCOPE_STAND_IN,
                       file("/usr/lib/libethosu_delegate.so"));
}

void TestBoard::layOutImx8mp() const
{
    layOutNxpImage();
    write("/proc/device-tree/model", "NXP i.MX8MPlus EVK board\0"sv);
    write("/proc/device-tree/compatible", "fsl,imx8mp-evk\0fsl,imx8mp\0"sv);
    write("/dev/galcore", "");
    write("/run/compilations", "");
    fs::create_symlink(Path(NPUSCOPE_STAND_IN).replace_filename("libvx_delegate.so"),
                       file("/usr/lib/libvx_delegate.so"));
}

void TestBoard::layOutImx95() const
{
    layOutNxpImage();
    write("/proc/device-tree/model", "NXP i.MX95 19X19 board\0"sv);
    write("/proc/device-tree/compatible", "fsl,imx95-19x19-evk\0fsl,imx95\0"sv);
    write("/dev/neutron0", "");
    fs::create_symlink(Path(NPUSCOPE_STAND_IN).replace_filename("libneutron_delegate.so"),
                       file("/usr/lib/libneutron_delegate.so"));
}

void TestBoard::layOutShell() const
{
    setEnvironment("NPUSCOPE_SYSROOT", m_root / "sysroot");
    setEnvironment("PATH", fmt::format("{}/bin:{}:/usr/bin:/bin", m_root.string(), file("/usr/bin").string()));
    // Login scripts that chatter, without even a line end, are common on boards.
    put(m_root / "shell",
        fmt::format(R"(#!/bin/sh
case $SSH_ORIGINAL_COMMAND in *sftp*) exit 127 ;; esac
. {}/environment
[ -n "$STAND_IN_QUIET_LOGIN" ] || printf 'Welcome!\nLast login: never'
exec /bin/sh -c "$SSH_ORIGINAL_COMMAND"
)",
                    m_root.string()),
        fs::perms::owner_all);
}

void TestBoard::layOutEmulation() const
{
    // TFLite reads the processor's features from /proc/cpuinfo, which QEMU takes from this root.
    std::string processors;
    for (unsigned core = 0; core < std::thread::hardware_concurrency(); ++core) {
        processors += fmt::format("processor\t: {}\nFeatures\t: fp asimd aes crc32 atomics fphp asimdhp asimdrdm "
                                  "asimddp\nCPU implementer\t: 0x41\n"
                                  "CPU architecture: 8\nCPU variant\t: 0x4\nCPU part\t: 0xd0b\nCPU revision\t: 1\n\n",
                                  core);
    }
    put(m_root / "arm/proc/cpuinfo", processors);
    fs::create_directory_symlink("/usr/aarch64-linux-gnu/lib", m_root / "arm/lib");
    put(m_root / "bin/uname", "#!/bin/sh\necho aarch64\n", fs::perms::owner_all);
    setEnvironment("NPUSCOPE_LAUNCHER", "qemu-aarch64 -cpu cortex-a76 -L " + (m_root / "arm").string());
}

void TestBoard::layOutAccounts() const
{
    const std::string hash = m_spec.login == Login::None ? ""
        : m_spec.login == Login::Password                ? crypt(password, "$6$npuscope$")
                                                         : "*";
    put(m_root / "passwd",
        fmt::format("root:x:{0}:{1}::{2}:/bin/sh\nsshd:x:65534:65534::/:/bin/false\n", getuid(), getgid(),
                    home().string()));
    put(m_root / "shadow", fmt::format("root:{}:19000:0:99999:7:::\n", hash));
    put(m_root / "group", fmt::format("root:x:{}:\n", getgid()));
    makeFolder(home());
    fs::permissions(home(), fs::perms::owner_all);
    if (m_spec.login == Login::Key) {
        mustRun({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keyFile()});
        put(home() / ".ssh/authorized_keys", readFile(keyFile().string() + ".pub"));
        fs::permissions(home() / ".ssh", fs::perms::owner_all);
    }
    if (m_spec.login == Login::Interactive) {
        put(m_root / "pam-passwords", fmt::format("root:{}:sshd\n", password));
        put(m_root / "pam/sshd",
            fmt::format("auth required {} passdb={}/pam-passwords\naccount required pam_permit.so\nsession required "
                        "pam_permit.so\n",
                        NPUSCOPE_PAM_MATRIX, m_root.string()));
    }
}

QStringList TestBoard::serverCommand() const
{
    const auto hostKey = (m_root / "host-key").string();
    const auto root = m_root.string();
    const bool hasKey = fs::exists(hostKey);
    if (m_spec.server == Server::Dropbear) {
        if (!hasKey)
            mustRun({"dropbearkey", "-t", "ed25519", "-f", hostKey});
        return QProcess::splitCommand(QString::fromStdString(fmt::format(
            "/usr/sbin/dropbear -FEB -r {} -P {}/pid -p 127.0.0.1:{} -c {}/shell", hostKey, root, m_port, root)));
    }
    if (!hasKey)
        mustRun({"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", hostKey});
    const auto yesIf = [](bool condition) { return condition ? "yes" : "no"; };
    const bool isInteractive = m_spec.login == Login::Interactive;
    put(m_root / "sshd_config",
        m_serverLines
            + fmt::format("ListenAddress 127.0.0.1\nHostKey {}\nPidFile none\nStrictModes no\nPermitRootLogin "
                          "yes\nPermitEmptyPasswords {}\nPasswordAuthentication {}\n"
                          "UsePAM {}\nKbdInteractiveAuthentication {}\nForceCommand {}/shell\n",
                          hostKey, yesIf(m_spec.login == Login::None),
                          yesIf(m_spec.login == Login::None || m_spec.login == Login::Password), yesIf(isInteractive),
                          yesIf(isInteractive), root));
    // Started as root, sshd insists on this empty folder.
    if (getuid() == 0)
        makeFolder("/run/sshd");
    return QProcess::splitCommand(
        QString::fromStdString(fmt::format("/usr/sbin/sshd -De -f {}/sshd_config -p {}", root, m_port)));
}

void TestBoard::start()
{
    QProcessEnvironment environment;
    const auto set = [&](const char* name, const std::string& value) {
        environment.insert(QString::fromUtf8(name), QString::fromStdString(value));
    };
    set("LD_PRELOAD", m_spec.login == Login::Interactive ? "libnss_wrapper.so libpam_wrapper.so" : "libnss_wrapper.so");
    set("NSS_WRAPPER_PASSWD", m_root / "passwd");
    set("NSS_WRAPPER_GROUP", m_root / "group");
    set("NSS_WRAPPER_SHADOW", m_root / "shadow");
    set("PAM_WRAPPER", "1");
    set("PAM_WRAPPER_SERVICE_DIR", m_root / "pam");
    auto command = serverCommand();
    m_server.setProcessEnvironment(environment);
    m_server.setStandardErrorFile(QString::fromStdString(m_root / "server.log"));
    const auto program = command.takeFirst();
    m_server.start(program, command);

    for (int attempt = 0; attempt < 1000 && !m_server.waitForFinished(10) && m_server.state() != QProcess::NotRunning;
         ++attempt) {
        QTcpSocket socket;
        socket.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_port));
        if (socket.waitForConnected(1000))
            return;
    }
    throw std::runtime_error("the SSH server did not start: " + readFile(m_root / "server.log"));
}

void TestBoard::stop()
{
    m_server.terminate();
    m_server.waitForFinished();
}

void TestBoard::configureServer(const std::string& lines)
{
    m_serverLines = lines + "\n";
    restart();
}

void TestBoard::reflash()
{
    fs::remove(m_root / "host-key");
    restart();
}

void TestBoard::restart()
{
    killConnections(static_cast<pid_t>(m_server.processId()));
    stop();
    start();
}

std::vector<int> TestBoard::agentProcesses() const
{
    std::vector<int> ids;
    for (const auto& entry : fs::directory_iterator("/proc")) {
        const auto id = parseCount(entry.path().filename().string());
        std::string command;
        if (id && std::getline(std::ifstream(entry.path() / "cmdline"), command)
            && contains(command, (home() / ".cache/npuscope/agent-").string()))
            ids.push_back(static_cast<int>(*id));
    }
    return ids;
}

} // namespace npuscope::test
