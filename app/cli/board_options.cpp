#include "app/cli/board_options.h"

#include "app/cli/terminal.h"
#include "core/text/strings.h"
#include "remote/jobs/board_claim.h"

namespace npuscope::cli {
namespace {

bool confirm(const std::string& question)
{
    const auto answer = lowered(askLine(question + " [y/N]", true).value_or(""));
    return answer == "y" || answer == "yes";
}

bool trust(const Arguments& arguments, const HostKey& key)
{
    const auto description = key.host + " (" + key.type + " " + key.fingerprint + ")";
    if (arguments.has("replace-host-key") || (arguments.has("accept-new-host-key") && !key.hasChanged)) {
        complain("Trusting the host key of " + description);
        return true;
    }
    if (key.hasChanged || !isInteractive())
        return false;
    return confirm("The host key of " + description + " is not known. Trust it?");
}

} // namespace

const std::vector<Option>& boardOptions()
{
    static const std::vector<Option> options{
        {"board", "board", "local, user@host[:port] or an alias from ~/.ssh/config."},
        {"identity", "file", "Private key to log in with."},
        {"password-stdin", nullptr, "Read passwords and passphrases from standard input."},
        {"known-hosts", "file", "Use only this file of host keys."},
        {"accept-new-host-key", nullptr, "Trust a board that has no key on record."},
        {"replace-host-key", nullptr, "Trust the board's key even if it has changed."},
        {"env", "name=value", "Set a variable on the board. Repeatable."},
        {"runtime-lib", "path", "TFLite or ONNX Runtime library on the board."},
        {"delegate", "path", "External delegate on the board."},
    };
    return options;
}

Board connectToBoard(const Arguments& arguments, const JobContext& context)
{
    const BoardConfig config{.address = arguments.required("board"),
                             .identityFile = arguments.text("identity"),
                             .environment = arguments.texts("env"),
                             .runtimeLibrary = arguments.text("runtime-lib"),
                             .delegate = arguments.text("delegate")};
    std::ranges::for_each(config.environment, checkEnvironmentEntry);
    SshOptions ssh{.knownHostsFile = arguments.text("known-hosts")};
    ssh.prompts.trustHostKey = [&](const HostKey& key) { return trust(arguments, key); };
    if (isInteractive() || arguments.has("password-stdin"))
        ssh.prompts.ask = askLine;
    return {config, ssh, context};
}

bool mayStopDemo(const Arguments& arguments)
{
    if (arguments.has("stop-demo")) {
        complain(demoSideEffects);
        return true;
    }
    return isInteractive()
        && confirm(std::string("The board's demo is running and may slow the model. ") + demoSideEffects
                   + " Stop it until the end?");
}

} // namespace npuscope::cli
