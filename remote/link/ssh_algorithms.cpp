#include "remote/link/ssh_steps.h"

#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace npuscope::ssh {
namespace {

/// Something that client and server must agree on.
struct AlgorithmKind {
    /// In ssh_config.
    const char* keyword;
    const char* noun;
    /// How libssh's messages begin to name it.
    const char* method;
    ssh_options_e toServer;
    ssh_options_e toClient;
    /// For a computer without ssh. Empty leaves it to libssh.
    const char* standard;
};

constexpr std::array<AlgorithmKind, 4> algorithmKinds{
    {{"KexAlgorithms", "key exchange", "kex algos", SSH_OPTIONS_KEY_EXCHANGE, SSH_OPTIONS_KEY_EXCHANGE, ""},
     {"HostKeyAlgorithms", "host key type", "server host key", SSH_OPTIONS_HOSTKEYS, SSH_OPTIONS_HOSTKEYS,
      "ssh-ed25519,ecdsa-sha2-nistp256,ecdsa-sha2-nistp384,ecdsa-sha2-nistp521,rsa-sha2-512,rsa-sha2-256"},
     {"Ciphers", "cipher", "encryption", SSH_OPTIONS_CIPHERS_C_S, SSH_OPTIONS_CIPHERS_S_C,
      "aes128-gcm@openssh.com,aes256-gcm@openssh.com,chacha20-poly1305@openssh.com,aes128-ctr,aes192-ctr,aes256-ctr"},
     {"MACs", "message authentication code", "mac algo", SSH_OPTIONS_HMAC_C_S, SSH_OPTIONS_HMAC_S_C, ""}}};

/// Certificates are left out, as libssh cannot check a host's.
std::vector<std::string> algorithmsIn(std::string_view list)
{
    std::vector<std::string> names;
    for (const auto name : split(list, ',')) {
        if (!name.empty() && !contains(name, "-cert-"))
            names.emplace_back(name);
    }
    return names;
}

bool isSupported(const AlgorithmKind& kind, const std::string& name)
{
    const Session recordedOutputs(ssh_new(), ssh_free);
    return ssh_options_set(recordedOutputs.get(), kind.toServer, name.c_str()) == SSH_OK;
}

} // namespace

void chooseAlgorithms(ssh_session session, const Destination& destination,
                      const std::vector<std::string>& knownKeyTypes)
{
    // Processors at both ends have instructions for AES-GCM, and only a key of a known type can be recognised.
    const auto isPreferred = [&](const std::string& name) {
        return contains(name, "-gcm@")
            || std::ranges::count(knownKeyTypes, name.starts_with("rsa-sha2-") ? "ssh-rsa" : name) > 0;
    };
    for (const auto& kind : algorithmKinds) {
        auto list = destination.settings.first(lowered(kind.keyword));
        if (list.empty())
            list = kind.standard;
        if (list.empty())
            continue;
        auto names = algorithmsIn(list);
        std::stable_partition(names.begin(), names.end(), isPreferred);
        for (const auto direction : {kind.toServer, kind.toClient}) {
            if (ssh_options_set(session, direction, joined(names, ",").c_str()) != SSH_OK)
                throw Failure("ssh-config",
                              std::string("npuscope supports nothing in \"") + kind.keyword + " " + list + "\".",
                              "Allow another for " + destination.alias + " in ~/.ssh/config.");
        }
    }
    if (const auto list = destination.settings.first("pubkeyacceptedalgorithms"); !list.empty())
        ssh_options_set(session, SSH_OPTIONS_PUBLICKEY_ACCEPTED_TYPES, list.c_str());
}

std::optional<Failure> findAlgorithmMismatch(std::string_view error, const Destination& destination)
{
    const auto method = after(error, "no match for method ").value_or("");
    const auto kind = std::ranges::find_if(
        algorithmKinds, [&](const AlgorithmKind& candidate) { return method.starts_with(candidate.method); });
    if (kind == algorithmKinds.end())
        return std::nullopt;

    const auto list = after(method, "server [").value_or("");
    std::vector<std::string> offer;
    for (const auto name : split(list.substr(0, list.find(']')), ',')) {
        // These announce extensions of the protocol.
        if (!name.starts_with("kex-strict-") && !name.starts_with("ext-info-") && !name.starts_with("kexguess"))
            offer.push_back(printable(name));
    }
    const auto cause = destination.describe() + " offers no " + kind->noun + " that is allowed here, only "
        + joined(offer, ", ") + ".";
    const auto usable = std::ranges::find_if(
        offer, [&](const std::string& name) { return !contains(name, "-cert-") && isSupported(*kind, name); });
    if (usable == offer.end())
        return Failure("no-common-algorithm", cause,
                       "npuscope supports none of these; enable another in the board's SSH server.");
    return Failure("no-common-algorithm", cause,
                   std::string("Update the board's SSH server, or put \"") + kind->keyword + " +" + *usable
                       + "\" under \"Host " + destination.alias + "\" in ~/.ssh/config.");
}

} // namespace npuscope::ssh
