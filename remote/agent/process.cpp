#include "remote/agent/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <thread>

namespace npuscope::agent {

using namespace std::chrono_literals;

Pipe::Pipe()
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw systemFailure("create a pipe");
    readEnd = Descriptor(ends[0]);
    writeEnd = Descriptor(ends[1]);
}

Child::Child(const std::function<int()>& main)
    : m_id(fork())
{
    if (m_id < 0)
        throw systemFailure("start a process");
    // Parent and child both set the process group, so that it exists whichever runs first.
    setpgid(m_id, m_id);
    if (m_id > 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    const rlimit noCoreFile{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreFile);
    // Nothing may unwind into the parent's frames, whose destructors would act on the parent's children.
    try {
        _exit(main());
    } catch (...) {
        _exit(1);
    }
}

bool Child::hasEnded() const
{
    siginfo_t info{};
    // WNOWAIT keeps the id reserved until the group has been killed.
    return waitid(P_PID, static_cast<id_t>(m_id), &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void Child::waitFor(std::chrono::milliseconds patience) const
{
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!hasEnded() && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(1ms);
}

void Child::signal(int number) const
{
    if (m_id > 0)
        ::kill(-m_id, number);
}

int Child::kill()
{
    int status = 0;
    if (m_id < 0)
        return status;
    signal(SIGKILL);
    waitFor(1s);
    rusage usage{};
    wait4(std::exchange(m_id, -1), &status, WNOHANG, &usage);
    for (const auto& time : {usage.ru_utime, usage.ru_stime})
        m_processorSeconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    return status;
}

std::vector<pid_t> allProcesses()
{
    std::vector<pid_t> ids;
    std::error_code error;
    for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
        if (const auto id = static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10)); id > 0)
            ids.push_back(id);
    }
    std::ranges::sort(ids);
    return ids;
}

std::optional<pid_t> livingParentOf(pid_t process)
{
    const Descriptor file(open(("/proc/" + std::to_string(process) + "/stat").c_str(), O_RDONLY | O_CLOEXEC));
    // "ID (NAME) STATE PARENT ...", where the name may hold anything.
    const auto stat = file.tryReadUpTo(512).value_or("");
    const auto state = stat.rfind(") ") + 2;
    if (state <= 1 || state + 2 >= stat.size() || stat[state] == 'Z')
        return std::nullopt;
    return static_cast<pid_t>(std::strtol(&stat[state + 2], nullptr, 10));
}

Failure systemFailure(const std::string& action)
{
    return {"agent", "The agent cannot " + action + ": " + lastSystemError() + ".", "Free some memory on the board."};
}

void setEnvironment(const Json& variables)
{
    for (const auto& [name, value] : variables.members())
        setenv(name.c_str(), value.text().c_str(), 1);
}

void execute(std::vector<std::string> command)
{
    // An ignored signal stays ignored across exec, and the agent ignores these.
    for (const int number : {SIGPIPE, SIGXFSZ})
        static_cast<void>(std::signal(number, SIG_DFL));
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (auto& word : command)
        words.push_back(word.data());
    words.push_back(nullptr);
    execvp(command.at(0).c_str(), words.data());
}

} // namespace npuscope::agent
