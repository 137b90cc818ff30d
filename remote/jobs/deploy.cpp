#include "remote/jobs/deploy.h"

#include "core/events/limits.h"
#include "core/events/protocol.h"
#include "core/events/sha256.h"
#include "core/store/board_config.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "resources/resources.h"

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

/// One line of shell, since some login shells take no more, without comments, since Dropbear takes only 9,000 bytes.
/// Dropbear also refuses to pass an environment, so that is set here.
std::string bootstrapCommand(const std::vector<std::string>& environment, bool mustReplace)
{
    std::string command;
    for (const auto& assignment : environment) {
        checkEnvironmentEntry(assignment);
        command += "export " + shellQuoted(assignment) + "; ";
    }
    command += mustReplace ? "set -- replace" : "set -- start";
    for (const auto& build : agentBuilds())
        command += fmt::format(" {} {} {} {}", build.machine, build.fileName(), build.bytes.size(), build.hash);
    command += R"sh(; eval "$(printf '%s\n')sh";
    for (const auto line : lines(resources::bootstrapScript())) {
        if (const auto code = trimmed(line); !code.empty() && !code.starts_with('#'))
            command += " " + shellQuoted(code);
    }
    return command + ")\"";
}

/// One run of bootstrap.sh. It finds the lines that are meant for us among whatever the board's login prints.
class Bootstrap {
public:
    Bootstrap(Link& link, const std::string& command, const JobContext& context, std::chrono::seconds patience)
        : m_process(link.start(command))
        , m_context(context)
        , m_patience(patience)
    {
    }

    /// Empty when the command ends first.
    std::string nextLine()
    {
        for (const auto deadline = Clock::now() + m_patience; Clock::now() < deadline; listen(20ms)) {
            if (auto line = takeLine(); !line.empty() || m_process->hasEnded())
                return line;
        }
        throw noAnswer();
    }

    /// Only the board's own count is progress: SSH takes megabytes at once, however slow the link.
    void upload(std::string_view bytes, const std::string& folder)
    {
        const auto total = static_cast<double>(bytes.size());
        std::uint64_t received = 0;
        const auto amount = [&] { return formatBytes(static_cast<double>(received)) + " of " + formatBytes(total); };
        m_context.onProgress({"Uploading the agent", amount(), 0.0});
        for (auto deadline = Clock::now() + m_patience; Clock::now() < deadline;) {
            const auto line = takeLine();
            if (line == "npuscope-installed")
                return;
            if (line == "npuscope-not-stored")
                throw Failure(
                    "upload-failed", "The agent could not be stored in " + folder + " on the board" + complaint(),
                    "Free some space there, or name another folder with NPUSCOPE_CACHE in the board's environment.");
            if (const auto count = parseCount(after(line, "npuscope-received ").value_or("")).value_or(0);
                count > received) {
                received = count;
                m_context.onProgress({"Uploading the agent", amount(), static_cast<double>(received) / total});
                deadline = Clock::now() + m_patience;
            }
            if (!line.empty())
                continue;
            if (m_process->hasEnded())
                throw ConnectionLost("The connection to the board ended during the upload of the agent" + complaint());
            listen(sendSome(bytes) ? 0ms : 20ms);
        }
        throw ConnectionLost(
            fmt::format("The upload of the agent stood still for {} s, after {}.", m_patience.count(), amount()));
    }

    StartedAgent handOver(std::string_view folder)
    {
        return {std::move(m_process), std::string(folder), std::move(m_unread)};
    }

    std::string complaint() const
    {
        const auto text = trimmed(m_process->errors());
        return text.empty() ? "." : ": " + printable(text) + ".";
    }

private:
    /// The next line that has arrived and starts with "npuscope-", or nothing.
    std::string takeLine()
    {
        for (auto end = m_unread.find('\n'); end != std::string::npos; end = m_unread.find('\n')) {
            auto line = m_unread.substr(0, end);
            m_unread.erase(0, end + 1);
            if (line.starts_with("npuscope-"))
                return line;
        }
        return {};
    }

    /// Shortens `left` by what the link takes, and closes the input after the last of it.
    bool sendSome(std::string_view& left)
    {
        if (left.empty())
            return false;
        const auto taken = m_process->write(left.substr(0, protocol::chunkBytes));
        left.remove_prefix(taken);
        if (left.empty())
            m_process->closeInput();
        return taken > 0;
    }

    void listen(std::chrono::milliseconds wait)
    {
        throwIfStopped(m_context.stop);
        if (m_unread.size() > limits::mebibyte)
            throw noAnswer();
        m_unread += m_process->read(wait);
    }

    Failure noAnswer() const
    {
        return {"no-shell", "The board's shell does not answer as a shell should" + complaint(),
                "Check that \"ssh BOARD true\" ends at once, and that no login script waits for input."};
    }

    std::unique_ptr<Process> m_process;
    const JobContext& m_context;
    std::chrono::seconds m_patience;
    std::string m_unread;
};

} // namespace

StartedAgent startAgent(Link& link, const std::vector<std::string>& environment, const JobContext& context,
                        std::chrono::seconds patience)
{
    bool hasUploaded = false;
    bool mustReplace = false;
    for (;;) {
        Bootstrap shell(link, bootstrapCommand(environment, mustReplace && !hasUploaded), context, patience);
        const auto line = shell.nextLine();
        if (const auto folder = after(line, "npuscope-cache ")) {
            if (shell.nextLine() == fmt::format("{}{}", protocol::greeting, protocol::version))
                return shell.handOver(*folder);
            // A board without sha256sum cannot tell that its copy is damaged.
            if (!hasUploaded && !std::exchange(mustReplace, true))
                continue;
            throw Failure("agent-start", "The agent does not start on the board" + shell.complaint(),
                          "It needs 64-bit Linux with glibc 2.35 or later. Check NPUSCOPE_LAUNCHER too, if it is set.");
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
        shell.upload(build->bytes, std::string(after(missing, " ").value_or("")));
        hasUploaded = true;
    }
}

} // namespace npuscope
