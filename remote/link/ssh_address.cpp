#include "remote/link/ssh_link.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {

SshAddress SshAddress::parse(std::string_view text)
{
    const auto refuse = [whole = std::string(text)](const std::string& why) {
        return BadInput("bad-address", "\"" + whole + "\" is not a board's address: " + why + ".",
                        "Write local, user@host, user@host:port or an alias from ~/.ssh/config.");
    };
    SshAddress address;
    text = trimmed(text);
    if (text.starts_with("ssh://"))
        text.remove_prefix(6);
    if (const auto at = text.rfind('@'); at != std::string_view::npos) {
        address.user = text.substr(0, at);
        text.remove_prefix(at + 1);
    }
    const auto colon = text.rfind(':');
    if (std::ranges::count(text, ':') == 1
        || (text.starts_with('[') && !text.ends_with(']') && colon != std::string_view::npos)) {
        const auto port = parseCount(text.substr(colon + 1)).value_or(0);
        if (port < 1 || port > 65535)
            throw refuse("its port must be a number from 1 to 65535");
        address.port = static_cast<int>(port);
        text = text.substr(0, colon);
    }
    if (text.starts_with('[') && text.ends_with(']'))
        text = text.substr(1, text.size() - 2);
    address.host = text;

    // A ProxyCommand puts both names into a shell command.
    const auto isPlain = [](const std::string& name) {
        return !name.starts_with('-') && name.find_first_of(" \t\r\n'\"`$;&|<>(){}[]*?!#\\") == std::string::npos;
    };
    if (address.host.empty() || !isPlain(address.host) || !isPlain(address.user))
        throw refuse(address.host.empty() ? "it names no host" : "it holds characters that no user or host name has");
    if (contains(address.user, ":"))
        throw BadInput("bad-address", "A board's address must not hold a password.",
                       "Leave it out; npuscope asks for it and does not store it.");
    return address;
}

} // namespace npuscope
