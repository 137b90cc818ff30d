#include "app/cli/terminal.h"

#include "core/events/descriptor.h"
#include "core/text/strings.h"

#include <csignal>
#include <iostream>

#include <termios.h>
#include <unistd.h>

namespace npuscope::cli {
namespace {

std::atomic<bool> interrupted{false};

/// On a terminal, progress rewrites one line, which anything else must clear first.
const char* clearLine()
{
    return isatty(STDERR_FILENO) != 0 ? "\r\x1b[K" : "";
}

} // namespace

void complain(const std::string& message)
{
    std::cerr << clearLine() << "npuscope: " << printable(message) << '\n';
}

void deliver(const std::string& text, const std::string& file)
{
    std::cerr << clearLine();
    if (!file.empty() && file != "-")
        writeFile(file, text);
    // A reader such as head may stop once it has seen enough. Gates that follow still decide the exit status.
    else if (!Descriptor(dup(STDOUT_FILENO)).writeAll(text) && errno != EPIPE)
        throw cannotWrite("Standard output", lastSystemError());
}

bool isInteractive()
{
    return isatty(STDIN_FILENO) != 0;
}

std::optional<std::string> askLine(const std::string& question, bool mayEcho)
{
    termios normal{};
    const bool hides = !mayEcho && tcgetattr(STDIN_FILENO, &normal) == 0;
    if (hides) {
        auto quiet = normal;
        quiet.c_lflag = (quiet.c_lflag & ~static_cast<tcflag_t>(ECHO)) | ECHONL;
        tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    }
    if (isInteractive())
        std::cerr << clearLine() << question << ' ';
    std::string line;
    const bool answered = static_cast<bool>(std::getline(std::cin, line));
    if (hides)
        tcsetattr(STDIN_FILENO, TCSANOW, &normal);
    if (line.ends_with('\r'))
        line.pop_back();
    return answered ? std::optional(line) : std::nullopt;
}

TerminalJob::TerminalJob()
    : m_signalWatch([this](const std::stop_token& quit) {
        // A signal handler may not request a stop itself.
        while (!quit.stop_requested() && !interrupted)
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        m_stop.request_stop();
    })
{
    struct sigaction action { };
    action.sa_handler = [](int) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    context.stop = m_stop.get_token();
    context.onProgress = [this](const Progress& progress) { show(progress); };
}

TerminalJob::~TerminalJob()
{
    std::cerr << clearLine();
}

void TerminalJob::show(const Progress& progress)
{
    const bool isNewStep = std::exchange(m_step, progress.step) != progress.step;
    if (isatty(STDERR_FILENO) != 0)
        std::cerr << clearLine() << printable(joined({progress.step, progress.detail}, ", ")).substr(0, 79);
    else if (isNewStep)
        std::cerr << printable(progress.step) << '\n';
}

} // namespace npuscope::cli
