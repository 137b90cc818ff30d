#include "remote/link/ssh_host_key.h"

#include "core/store/files.h"
#include "core/text/strings.h"

#include <QMessageAuthenticationCode>
#include <QStandardPaths>

#include <algorithm>

#include <unistd.h>

namespace npuscope::ssh {
namespace {

using PublicKey = std::unique_ptr<ssh_key_struct, decltype(&ssh_key_free)>;

QByteArray fromBase64(std::string_view text)
{
    return QByteArray::fromBase64(QByteArray(text.data(), static_cast<qsizetype>(text.size())));
}

/// A hashed name is "|1|salt|hash".
bool isHashOf(std::string_view hosts, const std::string& name)
{
    const auto parts = split(hosts, '|');
    return parts.size() == 4 && parts[1] == "1"
        && QMessageAuthenticationCode::hash(QByteArray::fromStdString(name), fromBase64(parts[2]),
                                            QCryptographicHash::Sha1)
        == fromBase64(parts[3]);
}

bool namesHost(std::string_view hosts, const std::string& name)
{
    return hosts.starts_with('|') ? isHashOf(hosts, name) : matchesHostPatterns(hosts, name);
}

std::string inBase64(const PublicKey& key)
{
    char* text = nullptr;
    if (ssh_pki_export_pubkey_base64(key.get(), &text) != SSH_OK)
        return {};
    std::string copy = text;
    ssh_string_free_char(text);
    return copy;
}

/// Empty if the line's key is damaged, or of a type that libssh lacks.
std::string keyOf(const KnownHostLine& line)
{
    ssh_key key = nullptr;
    const auto type = ssh_key_type_from_name(std::string(line.keyType).c_str());
    if (type == SSH_KEYTYPE_UNKNOWN
        || ssh_pki_import_pubkey_base64(std::string(line.key).c_str(), type, &key) != SSH_OK)
        return {};
    return inBase64({key, ssh_key_free});
}

std::string fingerprintOf(std::string_view key)
{
    const auto hash = QCryptographicHash::hash(fromBase64(key), QCryptographicHash::Sha256);
    return "SHA256:" + hash.toBase64(QByteArray::OmitTrailingEquals).toStdString();
}

/// The line with its end, less what it says of `name` alone. Other hosts, patterns and markers stay.
std::string withoutHost(std::string_view line, const std::string& name)
{
    const auto entry = readKnownHostLine(line);
    if (!entry.marker.empty() || !namesHost(entry.hosts, name))
        return std::string(line) + "\n";
    std::vector<std::string> others;
    for (const auto host : split(entry.hosts, ',')) {
        if (lowered(host) != name && !host.starts_with('|'))
            others.emplace_back(host);
    }
    if (others.empty())
        return {};
    return joined(others, ",") + std::string(after(line, entry.hosts).value_or("")) + "\n";
}

bool isFile(const std::string& path)
{
    std::error_code error;
    return std::filesystem::is_regular_file(path, error);
}

} // namespace

KnownHosts::KnownHosts(const Destination& destination, const SshOptions& options)
    : m_ownFile(options.knownHostsFile)
{
    const auto alias = destination.settings.first("hostkeyalias");
    m_host = lowered(alias.empty() ? destination.host : alias);
    m_name = destination.port == 22 || !alias.empty() ? m_host : "[" + m_host + "]:" + std::to_string(destination.port);
    if (m_ownFile.empty()) {
        m_ownFile = QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation).toStdString()
            + "/npuscope/known_hosts";
        for (const auto& file : destination.knownHostsFiles) {
            if (access(file.c_str(), R_OK) == 0)
                read(file);
        }
    }
    try {
        read(m_ownFile);
    } catch (const BadInput& failure) {
        throw Failure("known-hosts", failure.problem().cause, "Repair or remove that file of known hosts.");
    }
}

void KnownHosts::read(const std::string& file)
{
    if (!isFile(file))
        return;
    const auto text = readFile(file);
    std::size_t number = 0;
    for (const auto line : lines(text)) {
        ++number;
        const auto entry = readKnownHostLine(line);
        const bool hasPort = namesHost(entry.hosts, m_name);
        if (!hasPort && !namesHost(entry.hosts, m_host))
            continue;
        if (auto key = keyOf(entry); !key.empty())
            m_entries.push_back({std::string(entry.marker), std::string(entry.keyType), std::move(key),
                                 "line " + std::to_string(number) + " of " + file, !hasPort});
    }
}

std::vector<std::string> KnownHosts::keyTypes() const
{
    std::vector<std::string> types;
    for (const auto& entry : m_entries) {
        if (entry.marker.empty() && !entry.lacksPort)
            types.push_back(entry.type);
    }
    return types;
}

void KnownHosts::verify(ssh_session session, const SshPrompts& prompts) const
{
    ssh_key rawKey = nullptr;
    if (ssh_get_server_publickey(session, &rawKey) != SSH_OK)
        throw Failure("ssh", std::string("The server's host key cannot be read: ") + ssh_get_error(session), "");
    const PublicKey serverKey(rawKey, ssh_key_free);
    const auto offered = inBase64(serverKey);
    const HostKey key{m_name, ssh_key_type_to_char(ssh_key_type(rawKey)), fingerprintOf(offered), !keyTypes().empty()};

    bool isKnown = false;
    for (const auto& entry : m_entries) {
        if (entry.key != offered)
            continue;
        if (entry.marker == "@revoked")
            throw Failure("host-key-revoked",
                          "The host key of " + m_name + ", " + key.type + " " + key.fingerprint
                              + ", is marked as revoked on " + entry.place + ".",
                          "Give the board a new host key.");
        // As with ssh, a line without the port counts unless there is one with it.
        isKnown |= entry.marker.empty() && !(entry.lacksPort && key.hasChanged);
    }
    if (isKnown)
        return;
    if (!prompts.trustHostKey || !prompts.trustHostKey(key))
        throw distrust(key);
    record(key.type, offered);
}

void KnownHosts::record(const std::string& type, const std::string& key) const
{
    const auto old = isFile(m_ownFile) ? readFile(m_ownFile) : "";
    std::string content;
    for (const auto line : lines(old))
        content += withoutHost(line, m_name);
    makeFolder(std::filesystem::absolute(m_ownFile).parent_path());
    writeFile(m_ownFile, content + m_name + " " + type + " " + key + "\n");
}

Failure KnownHosts::distrust(const HostKey& key) const
{
    const auto description = key.type + " " + key.fingerprint;
    if (key.hasChanged) {
        return {"host-key-changed",
                "The host key of " + key.host + " has changed; it is now " + description
                    + ". Either the board was reflashed, or another machine answers at its address.",
                "If you expected that, connect again and replace the key (--replace-host-key on the command line)."};
    }
    auto cause = "The host key of " + key.host + " is not known yet: " + description + ".";
    if (const auto authority = std::ranges::find(m_entries, "@cert-authority", &Entry::marker);
        authority != m_entries.end())
        cause += " npuscope does not support host certificates, so the @cert-authority on " + authority->place
            + " does not count.";
    return {"host-key-unknown", cause,
            "If that is your board's key, connect again and trust it (--accept-new-host-key on the command line)."};
}

} // namespace npuscope::ssh
