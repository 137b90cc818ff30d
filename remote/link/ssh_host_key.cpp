#include "remote/link/ssh_steps.h"

#include "core/store/files.h"
#include "core/text/strings.h"

#include <QDir>
#include <QStandardPaths>

namespace npuscope::ssh {
namespace {

/// "host" or "[host]:port", as known_hosts files spell it.
std::string recordedName(ssh_session session)
{
    unsigned port = 0;
    ssh_options_get_port(session, &port);
    const auto host = lowered(option(session, SSH_OPTIONS_HOST));
    return port == 22 ? host : "[" + host + "]:" + std::to_string(port);
}

HostKey serverKey(ssh_session session)
{
    ssh_key rawKey = nullptr;
    unsigned char* hash = nullptr;
    std::size_t hashSize = 0;
    const bool hasKey = ssh_get_server_publickey(session, &rawKey) == SSH_OK;
    const std::unique_ptr<ssh_key_struct, decltype(&ssh_key_free)> key(rawKey, ssh_key_free);
    if (!hasKey || ssh_get_publickey_hash(key.get(), SSH_PUBLICKEY_HASH_SHA256, &hash, &hashSize) != SSH_OK)
        throw Failure("ssh", std::string("The server's host key cannot be read: ") + ssh_get_error(session), "");
    const std::unique_ptr<char, decltype(&ssh_string_free_char)> fingerprint(
        ssh_get_fingerprint_hash(SSH_PUBLICKEY_HASH_SHA256, hash, hashSize), ssh_string_free_char);
    ssh_clean_pubkey_hash(&hash);
    return {recordedName(session), ssh_key_type_to_char(ssh_key_type(key.get())), fingerprint.get()};
}

bool namesHost(const std::string& line, const std::string& host)
{
    ssh_knownhosts_entry* entry = nullptr;
    const bool matches = ssh_known_hosts_parse_line(host.c_str(), line.c_str(), &entry) == SSH_OK;
    ssh_knownhosts_entry_free(entry);
    return matches;
}

void record(ssh_session session, const Path& file, const std::string& host)
{
    std::string content;
    if (std::error_code error; std::filesystem::exists(file, error)) {
        const auto old = readFile(file);
        for (const auto line : lines(old))
            content += namesHost(std::string(line), host) ? "" : std::string(line) + "\n";
    }
    char* entry = nullptr;
    if (ssh_session_export_known_hosts_entry(session, &entry) != SSH_OK)
        throw cannotWrite(file, ssh_get_error(session));
    content += entry;
    ssh_string_free_char(entry);
    makeFolder(std::filesystem::absolute(file).parent_path());
    writeFile(file, content);
}

} // namespace

std::string useKnownHosts(ssh_session session, const SshOptions& options)
{
    const bool isOwn = options.knownHostsFile.empty();
    auto file = isOwn ? QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString()
            + "/npuscope/known_hosts"
                      : options.knownHostsFile;
    const auto fallback = isOwn ? QDir::homePath().toStdString() + "/.ssh/known_hosts" : "/dev/null";
    // "StrictHostKeyChecking no" in the user's configuration would make libssh accept even a changed key.
    const int strict = 1;
    ssh_options_set(session, SSH_OPTIONS_STRICTHOSTKEYCHECK, &strict);
    ssh_options_set(session, SSH_OPTIONS_KNOWNHOSTS, withPercentEscaped(file).c_str());
    ssh_options_set(session, SSH_OPTIONS_GLOBAL_KNOWNHOSTS, withPercentEscaped(fallback).c_str());
    return file;
}

void verifyHostKey(ssh_session session, const std::string& knownHostsFile, const SshPrompts& prompts)
{
    const auto state = ssh_session_is_known_server(session);
    if (state == SSH_KNOWN_HOSTS_OK)
        return;
    if (state == SSH_KNOWN_HOSTS_ERROR)
        throw Failure("known-hosts",
                      "The known hosts in " + knownHostsFile + " cannot be read: " + ssh_get_error(session),
                      "Repair or remove that file.");

    auto key = serverKey(session);
    key.hasChanged = state == SSH_KNOWN_HOSTS_CHANGED || state == SSH_KNOWN_HOSTS_OTHER;
    if (prompts.trustHostKey && prompts.trustHostKey(key)) {
        record(session, knownHostsFile, key.host);
        return;
    }
    const auto description = key.type + " " + key.fingerprint;
    if (key.hasChanged) {
        throw Failure(
            "host-key-changed",
            "The host key of " + key.host + " has changed; it is now " + description
                + ". Either the board was reflashed, or another machine answers at its address.",
            "If you expected that, connect again and replace the key (--replace-host-key on the command line).");
    }
    throw Failure(
        "host-key-unknown", "The host key of " + key.host + " is not known yet: " + description + ".",
        "If that is your board's key, connect again and trust it (--accept-new-host-key on the command line).");
}

} // namespace npuscope::ssh
