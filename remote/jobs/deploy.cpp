#include "remote/jobs/deploy.h"

#include "core/events/limits.h"
#include "core/events/protocol.h"
#include "core/events/sha256.h"
#include "core/store/board_config.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {

namespace embedded {
std::string_view aarch64Agent();
std::string_view hostAgent();
} // namespace embedded

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// A board's shell may be slow to start, and has no heartbeat.
constexpr auto shellPatience = 20s;

struct AgentBuild {
    /// As `uname -m` says it.
    std::string machine;
    std::string_view bytes;
    std::string hash = sha256(bytes);

    std::string fileName() const { return "agent-" + hash.substr(0, 16); }
};

const std::vector<AgentBuild>& agentBuilds()
{
    static const std::vector<AgentBuild> builds{{"aarch64", embedded::aarch64Agent()},
                                                {NPUSCOPE_HOST_MACHINE, embedded::hostAgent()}};
    return builds;
}

/// Finds the lines that are meant for us among whatever the board's login prints.
class Conversation {
public:
    Conversation(Link& link, const std::string& script, std::stop_token stop)
        : process(link.start("echo; " + script))
        , m_stop(std::move(stop))
    {
    }

    std::unique_ptr<Process> process;
    std::string unread;

    /// The next line that starts with "npuscope-"; empty when the command ends first.
    std::string nextLine()
    {
        for (;;) {
            for (auto end = unread.find('\n'); end != std::string::npos; end = unread.find('\n')) {
                auto line = unread.substr(0, end);
                unread.erase(0, end + 1);
                if (line.starts_with("npuscope-"))
                    return line;
            }
            if (process->hasEnded())
                return {};
            wait();
        }
    }

    void send(std::string_view bytes, const std::function<void(double)>& onFraction)
    {
        for (auto left = bytes; !left.empty() && !process->hasEnded();) {
            const auto taken = process->write(left.substr(0, protocol::chunkBytes));
            left.remove_prefix(taken);
            if (taken == 0) {
                wait();
                continue;
            }
            m_deadline = Clock::now() + shellPatience;
            onFraction(1 - static_cast<double>(left.size()) / static_cast<double>(bytes.size()));
        }
        process->closeInput();
    }

    std::string complaint() const
    {
        const auto text = trimmed(process->errors());
        return text.empty() ? "." : ": " + printable(text) + ".";
    }

private:
    void wait()
    {
        throwIfStopped(m_stop);
        if (Clock::now() > m_deadline || unread.size() > limits::mebibyte)
            throw Failure("no-shell", "The board's shell does not answer as a shell should" + complaint(),
                          "Check that \"ssh BOARD true\" ends at once, and that no login script waits for input.");
        unread += process->read(20ms);
    }

    std::stop_token m_stop;
    Clock::time_point m_deadline = Clock::now() + shellPatience;
};

/// Takes the first cache folder that is the user's own and allows programs to run. There it starts the agent, or else
/// stores the one that follows on standard input. Dropbear refuses to pass an environment, so that is set here. The
/// size check catches an agent cut short by a power failure.
std::string launchScript(const std::vector<std::string>& environment)
{
    std::string script;
    for (const auto& assignment : environment) {
        checkEnvironmentEntry(assignment);
        script += "export " + shellQuoted(assignment) + "; ";
    }
    script += "m=$(uname -m); case $m in ";
    for (const auto& build : agentBuilds())
        script += fmt::format("{}) n={} s={} h={};; ", build.machine, build.fileName(), build.bytes.size(), build.hash);
    return script
        + R"(*) echo "npuscope-unsupported $m"; exit;; esac; )"
          R"(for d in "$NPUSCOPE_CACHE" "${XDG_CACHE_HOME:-$HOME/.cache}/npuscope" "/var/tmp/npuscope-$USER" "/tmp/npuscope-$USER"; do )"
          R"(case $d in /*) ;; ?*) d=$PWD/$d;; esac; )"
          R"(if [ -n "$d" ] && [ -O "$d" ] && [ -x "$d/$n" ] && [ $(wc -c <"$d/$n") -eq $s ]; then )"
          R"(echo "npuscope-cache $d"; exec $NPUSCOPE_LAUNCHER "$d/$n" "$d"; fi; )"
          R"(if [ -n "$d" ] && (umask 77; mkdir -p "$d" && [ -O "$d" ] && : >"$d/lock" && chmod 700 "$d/lock" && [ -x "$d/lock" ]) 2>/dev/null; then )"
          R"(echo "npuscope-missing $m $d"; t="$d/$n.$$"; cat >"$t" && [ $(wc -c <"$t") -eq $s ] && )"
          R"({ ! command -v sha256sum >/dev/null || sha256sum <"$t" | grep -q $h; } && )"
          R"(chmod 700 "$t" && mv -f "$t" "$d/$n" && echo npuscope-installed || rm -f "$t"; )"
          R"(exit; fi; done; echo npuscope-no-folder)";
}

void upload(Conversation& shell, const AgentBuild& build, const std::string& folder, const JobContext& context)
{
    shell.send(build.bytes, [&](double fraction) { context.onProgress({"Uploading the agent", "", fraction}); });
    if (shell.nextLine() != "npuscope-installed")
        throw Failure("upload-failed",
                      "The agent could not be stored in " + folder + " on the board" + shell.complaint(),
                      "Free some space there, or name another folder with NPUSCOPE_CACHE in the board's environment.");
}

} // namespace

StartedAgent startAgent(Link& link, const std::vector<std::string>& environment, const JobContext& context)
{
    for (bool hasUploaded = false;; hasUploaded = true) {
        Conversation shell(link, launchScript(environment), context.stop);
        const auto line = shell.nextLine();
        if (const auto folder = after(line, "npuscope-cache ")) {
            if (shell.nextLine() != fmt::format("{}{}", protocol::greeting, protocol::version))
                throw Failure("agent-start", "The agent does not start on the board" + shell.complaint(),
                              "It needs 64-bit Linux with glibc 2.35 or later.");
            return {std::move(shell.process), std::string(*folder), std::move(shell.unread)};
        }
        if (const auto machine = after(line, "npuscope-unsupported "))
            throw Failure("unsupported-board",
                          "npuscope has no agent for the board's processor (" + printable(*machine) + ").",
                          "Use a 64-bit Arm image.");

        const auto missing = after(line, "npuscope-missing ").value_or("");
        const auto build = std::ranges::find(agentBuilds(), missing.substr(0, missing.find(' ')), &AgentBuild::machine);
        if (line.empty())
            throw Failure("no-shell", "The board's shell ended without running npuscope's command" + shell.complaint(),
                          "Check that \"ssh BOARD true\" works.");
        if (hasUploaded || build == agentBuilds().end())
            throw Failure("no-cache-folder", "The board has no folder where the agent can be stored and run.",
                          "Name one with NPUSCOPE_CACHE in the board's environment.");
        upload(shell, *build, std::string(after(missing, " ").value_or("")), context);
    }
}

} // namespace npuscope
