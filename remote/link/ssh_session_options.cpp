#include "remote/link/ssh_steps.h"

#include <QDir>

#include <sys/mman.h>

namespace npuscope::ssh {
namespace {

/// libssh expands %d, %h and the like in the paths that it is given.
std::string withPercentEscaped(const std::string& path)
{
    return QString::fromStdString(path).replace(u'%', QStringLiteral("%%")).toStdString();
}

/// libssh tries these anyway, and a key that is listed twice is offered, or asked about, twice.
bool isDefaultKey(const std::string& path)
{
    const auto stem = QDir::homePath().toStdString() + "/.ssh/id_";
    return path == stem + "ed25519" || path == stem + "ecdsa" || path == stem + "rsa";
}

/// These go to libssh as a configuration file, from which each version takes what it supports.
std::string loginSettings(const SshSettings& settings)
{
    std::string text;
    for (const std::string keyword : {"compression", "identitiesonly", "kbdinteractiveauthentication",
                                      "passwordauthentication", "pubkeyauthentication"}) {
        if (const auto value = settings.first(keyword); !value.empty())
            text += keyword + (value == "no" || value == "false" ? " no\n" : " yes\n");
    }
    for (const auto& file : settings.all("certificatefile"))
        text += "certificatefile \"" + file + "\"\n";
    return text;
}

} // namespace

void configure(ssh_session session, const Destination& destination)
{
    // libssh is handed a connected socket, and refuses some names that work, such as one with an underscore.
    if (ssh_options_set(session, SSH_OPTIONS_HOST, destination.host.c_str()) != SSH_OK)
        ssh_options_set(session, SSH_OPTIONS_HOST, "board");
    if (!destination.user.empty() && ssh_options_set(session, SSH_OPTIONS_USER, destination.user.c_str()) != SSH_OK)
        throw BadInput("bad-address", "\"" + destination.user + "\" is not a user name.", "Check its spelling.");
    const auto folder = withPercentEscaped(QDir::homePath().toStdString()) + "/.ssh";
    ssh_options_set(session, SSH_OPTIONS_SSH_DIR, folder.c_str());
    ssh_options_set(session, SSH_OPTIONS_KNOWNHOSTS, "/dev/null");
    ssh_options_set(session, SSH_OPTIONS_GLOBAL_KNOWNHOSTS, "/dev/null");
    const long seconds = timeout.count();
    ssh_options_set(session, SSH_OPTIONS_TIMEOUT, &seconds);

    if (!destination.agentSocket.empty())
        ssh_options_set(session, SSH_OPTIONS_IDENTITY_AGENT, destination.agentSocket.c_str());
    // Each goes to the front of libssh's list, which ends with its default keys.
    for (auto files = destination.identityFiles; !files.empty(); files.pop_back()) {
        if (!isDefaultKey(files.back()))
            ssh_options_set(session, SSH_OPTIONS_ADD_IDENTITY, withPercentEscaped(files.back()).c_str());
    }

    const Descriptor file(memfd_create("ssh-config", MFD_CLOEXEC));
    if (!file.writeAll(loginSettings(destination.settings))
        || ssh_options_parse_config(session, ("/proc/self/fd/" + std::to_string(file.get())).c_str()) != SSH_OK)
        throw Failure("ssh-config", std::string("The SSH configuration cannot be applied: ") + ssh_get_error(session),
                      "Check ~/.ssh/config.");
}

} // namespace npuscope::ssh
