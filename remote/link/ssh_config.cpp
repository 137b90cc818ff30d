#include "remote/link/ssh_config.h"

#include "core/text/strings.h"
#include "remote/link/child_process.h"

#include <QDir>
#include <QRegularExpression>
#include <QSysInfo>

#include <pwd.h>
#include <unistd.h>

namespace npuscope::ssh {
namespace {

using Tokens = std::map<char, std::string>;

/// This computer's user.
struct LocalAccount {
    LocalAccount()
    {
        passwd entry{};
        passwd* found = nullptr;
        std::array<char, 16384> text{};
        if (getpwuid_r(getuid(), &entry, text.data(), text.size(), &found) == 0 && found) {
            name = entry.pw_name;
            listedHome = entry.pw_dir;
        }
    }

    std::string configFile() const { return home + "/.ssh/config"; }
    bool hasConfigFile() const { return access(configFile().c_str(), F_OK) == 0; }

    std::string name;
    std::string home = QDir::homePath().toStdString();
    /// ssh takes the home folder from the password database, where npuscope goes by HOME.
    std::string listedHome;
};

std::vector<std::string> sshCommand(const LocalAccount& account, const SshAddress& address,
                                    const std::vector<std::string>& options)
{
    std::vector<std::string> command{"ssh", "-T"};
    if (account.home != account.listedHome)
        command.insert(command.end(), {"-F", account.hasConfigFile() ? account.configFile() : "/dev/null"});
    if (!address.user.empty())
        command.insert(command.end(), {"-l", address.user});
    if (address.port != 0)
        command.insert(command.end(), {"-p", std::to_string(address.port)});
    command.insert(command.end(), options.begin(), options.end());
    command.insert(command.end(), {"--", address.host});
    return command;
}

/// Nothing on a computer that has neither ssh nor a configuration for it.
std::optional<SshSettings> askSsh(const LocalAccount& account, const SshAddress& address, const std::stop_token& stop)
{
    QProcess ssh;
    setCommand(ssh, sshCommand(account, address, {"-G"}));
    ssh.setStandardInputFile(QProcess::nullDevice());
    ssh.start();
    if (!ssh.waitForStarted()) {
        if (!account.hasConfigFile())
            return std::nullopt;
        throw Failure("ssh-config", "~/.ssh/config cannot be read without the ssh program.",
                      "Install OpenSSH's client (openssh-client).");
    }
    // "Match exec" and CanonicalizeHostname can take any time.
    while (ssh.state() != QProcess::NotRunning && !ssh.waitForFinished(20)) {
        if (stop.stop_requested())
            ssh.kill();
    }
    throwIfStopped(stop);
    if (ssh.exitStatus() != QProcess::NormalExit || ssh.exitCode() != 0)
        throw Failure("ssh-config",
                      "The SSH configuration cannot be read: "
                          + printable(trimmed(ssh.readAllStandardError().toStdString())) + ".",
                      "Check ~/.ssh/config with \"ssh -G " + address.host + "\".");
    return SshSettings(ssh.readAllStandardOutput().toStdString());
}

Tokens tokensOf(const Destination& destination, const LocalAccount& account)
{
    const auto keyAlias = destination.settings.first("hostkeyalias");
    const auto computer = QSysInfo::machineHostName().toStdString();
    return {{'d', account.home},
            {'h', destination.host},
            {'i', std::to_string(getuid())},
            {'k', keyAlias.empty() ? destination.alias : keyAlias},
            {'L', computer.substr(0, computer.find('.'))},
            {'l', computer},
            {'n', destination.alias},
            {'p', std::to_string(destination.port)},
            {'r', destination.user},
            {'u', account.name}};
}

std::string expandedPath(const std::string& path, const Tokens& tokens)
{
    const auto text =
        QString::fromStdString(expandSshTokens(path.starts_with("~/") ? "%d" + path.substr(1) : path, tokens));
    auto expanded = text;
    for (const auto& variable : QRegularExpression(QStringLiteral(R"(\$\{(\w+)\})")).globalMatch(text))
        expanded.replace(variable.captured(), qEnvironmentVariable(qPrintable(variable.captured(1))));
    return expanded.toStdString();
}

/// ssh has expanded ~ in these paths by itself.
std::string inOwnHome(const std::string& path, const LocalAccount& account)
{
    if (!path.starts_with(account.listedHome + "/.ssh/"))
        return path;
    return account.home + path.substr(account.listedHome.size());
}

std::string agentSocketOf(const SshSettings& settings, const LocalAccount& account)
{
    auto socket = settings.first("identityagent");
    if (socket.empty() || socket == "SSH_AUTH_SOCK")
        return {};
    if (socket.starts_with('$'))
        socket = qgetenv(socket.substr(1).c_str()).toStdString();
    // libssh has no switch for the agent, so it is given a path where none can be.
    return socket.empty() || socket == "none" ? "/dev/null" : inOwnHome(socket, account);
}

/// The last jump host is asked for the board, and reached through those before it.
std::vector<std::string> jumpCommand(const std::string& jumps, const Destination& destination,
                                     const LocalAccount& account)
{
    std::vector<std::string> options{"-W", "[" + destination.host + "]:" + std::to_string(destination.port)};
    const auto comma = jumps.rfind(',');
    if (comma == std::string::npos)
        return sshCommand(account, SshAddress::parse(jumps), options);
    options.insert(options.end(), {"-J", jumps.substr(0, comma)});
    return sshCommand(account, SshAddress::parse(jumps.substr(comma + 1)), options);
}

void chooseProxy(Destination& destination, const LocalAccount& account, const Tokens& tokens)
{
    const auto& settings = destination.settings;
    if (const auto jumps = settings.first("proxyjump"); !jumps.empty()) {
        destination.proxyLine = "ProxyJump " + jumps;
        destination.proxy = jumpCommand(expandSshTokens(jumps, tokens), destination, account);
    } else if (const auto command = settings.first("proxycommand"); !command.empty()) {
        if (settings.first("proxyusefdpass") == "yes")
            throw Failure("ssh-config", "npuscope does not support ProxyUseFdpass.",
                          "Give " + destination.alias + " a ProxyCommand that relays its input and output.");
        const auto shell = qgetenv("SHELL").toStdString();
        destination.proxyLine = "ProxyCommand " + command;
        destination.proxy = {shell.empty() ? "/bin/sh" : shell, "-c",
                             (command.starts_with("exec ") ? "" : "exec ") + expandSshTokens(command, tokens)};
    }
}

} // namespace

Destination resolve(const SshAddress& address, const std::stop_token& stop)
{
    const LocalAccount account;
    const auto settings = askSsh(account, address, stop);
    if (!settings) {
        return {.alias = address.host,
                .host = address.host,
                .port = address.port == 0 ? 22 : address.port,
                .user = address.user,
                .knownHostsFiles = {account.home + "/.ssh/known_hosts"},
                .settings = SshSettings()};
    }
    Destination destination{.alias = address.host,
                            .host = settings->first("hostname"),
                            .port = static_cast<int>(parseCount(settings->first("port")).value_or(22)),
                            .user = settings->first("user"),
                            .agentSocket = agentSocketOf(*settings, account),
                            .settings = *settings};
    const auto tokens = tokensOf(destination, account);
    chooseProxy(destination, account, tokens);
    for (const auto& file : settings->all("identityfile"))
        destination.identityFiles.push_back(expandedPath(file, tokens));
    for (const auto* keyword : {"userknownhostsfile", "globalknownhostsfile"}) {
        for (const auto& file : settings->paths(keyword))
            destination.knownHostsFiles.push_back(inOwnHome(file, account));
    }
    return destination;
}

} // namespace npuscope::ssh
