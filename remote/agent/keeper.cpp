#include "remote/agent/keeper.h"

#include "core/events/name_list.h"
#include "remote/agent/facts.h"
#include "remote/agent/process.h"
#include "remote/agent/stack_sampler.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <set>
#include <sys/resource.h>
#include <thread>

namespace npuscope::agent {
namespace {

using namespace std::chrono_literals;

/// The children of this process that have not ended. Orphans become its children too.
std::vector<pid_t> livingChildren()
{
    std::vector<pid_t> children;
    for (const auto id : allProcesses()) {
        if (livingParentOf(id) == getpid())
            children.push_back(id);
    }
    return children;
}

/// Returns the number of children that were found.
std::size_t killDescendants()
{
    std::set<pid_t> killed;
    const auto deadline = Clock::now() + 2s;
    for (auto left = livingChildren(); !left.empty() && Clock::now() < deadline; left = livingChildren()) {
        for (const auto id : left) {
            kill(id, SIGKILL);
            killed.insert(id);
        }
        std::this_thread::sleep_for(2ms);
    }
    return killed.size();
}

int startProgram(const Event& request, const Descriptor& report)
{
    setEnvironment(request["environment"]);
    for (const auto& display : request["displays"].items()) {
        if (!display.members().empty() && !std::getenv(display.members()[0].first.c_str()))
            setEnvironment(display);
    }
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = std::clamp<rlim_t>(request["open_files"].integer(), files.rlim_cur, files.rlim_max);
        setrlimit(RLIMIT_NOFILE, &files);
    }
    if (const char* earlier = std::getenv("PYTHONPATH"); request.fields.has("python_path"))
        setenv("PYTHONPATH",
               (request["python_path"].text() + (earlier && *earlier ? ":" + std::string(earlier) : "")).c_str(), 1);
    const auto folder = request["folder"].text();
    const bool hasFolder = chdir(locate(folder).c_str()) == 0;
    if (hasFolder)
        execute(request.payload.empty() ? request["command"].texts() : unpackNames(request.payload));
    report.writeAll(encode(Event("report", {{hasFolder ? "start_error" : "folder_error", lastSystemError()}})));
    return 127;
}

/// Returns the signal's number, or -1 when it is time for a sample.
int awaitSignal(const sigset_t& signals, const std::optional<StackSampler>& sampler)
{
    if (!sampler)
        return sigwaitinfo(&signals, nullptr);
    const auto wait = std::max(std::chrono::nanoseconds(sampler->nextSampleTime() - Clock::now()), 0ns);
    const timespec timeout{wait / 1s, (wait % 1s).count()};
    return sigtimedwait(&signals, nullptr, &timeout);
}

} // namespace

int keep(const Event& request, const KeeperPipes& pipes)
{
    const auto& report = pipes.report;
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGCHLD}) {
        static_cast<void>(std::signal(number, SIG_DFL));
        sigaddset(&signals, number);
    }
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);

    std::optional<StackSampler> sampler;
    unsetenv("NPUSCOPE_CODE");
    if (const auto hertz = request["sample_rate"].number(); hertz > 0)
        setenv("NPUSCOPE_CODE", sampler.emplace(*hertz, pipes.stacks).announcementPath().c_str(), 1);

    Child program([&] {
        sigprocmask(SIG_UNBLOCK, &signals, nullptr);
        dup2(pipes.output.get(), STDOUT_FILENO);
        dup2(pipes.errors.get(), STDERR_FILENO);
        return startProgram(request, report);
    });
    for (int number = 0; number != SIGTERM && !(number == SIGCHLD && program.hasEnded());) {
        number = awaitSignal(signals, sampler);
        if (number == SIGINT)
            program.signal(SIGINT);
        if (sampler)
            sampler->sampleIfDue();
    }
    if (sampler)
        sampler->finish();
    const bool mustKill = !program.hasEnded();
    if (mustKill)
        program.signal(SIGKILL);
    // Workers often follow their parent a moment later, and still have lines to write.
    for (const auto deadline = Clock::now() + 500ms; Clock::now() < deadline && !livingChildren().empty();)
        std::this_thread::sleep_for(10ms);
    const auto leftBehind = killDescendants();
    const int status = program.kill();
    report.writeAll(encode(Event(
        "report",
        {{WIFSIGNALED(status) ? "signal" : "exit_status", WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status)},
         {"was_killed", mustKill},
         {"left_behind", leftBehind}})));
    while (waitpid(-1, nullptr, WNOHANG) > 0) { }
    return 0;
}

} // namespace npuscope::agent
