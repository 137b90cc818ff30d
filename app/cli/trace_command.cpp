#include "app/cli/board_options.h"
#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/session/make_report.h"
#include "core/store/upload_list.h"
#include "core/store/workspace.h"
#include "core/text/shell_words.h"
#include "core/writers/report.h"
#include "remote/jobs/launch_plan.h"
#include "remote/jobs/launch_upload.h"
#include "remote/jobs/trace_job.h"

#include <condition_variable>
#include <iostream>

namespace npuscope::cli {
namespace {

/// Prints on a thread of its own, since a pager that stops reading must not stop the heartbeats.
class OutputRelay {
public:
    void add(bool isError, const std::string& bytes)
    {
        const std::lock_guard lock(m_mutex);
        m_waiting.emplace_back(isError, bytes);
        m_arrival.notify_one();
    }

private:
    /// After a stop request, it still prints all that waits.
    void print(const std::stop_token& stop)
    {
        std::unique_lock lock(m_mutex);
        while (m_arrival.wait(lock, stop, [&] { return !m_waiting.empty(); })) {
            const auto pieces = std::exchange(m_waiting, {});
            lock.unlock();
            for (const auto& [isError, bytes] : pieces)
                (isError ? std::cerr : std::cout) << bytes << std::flush;
            lock.lock();
        }
    }

    std::mutex m_mutex;
    std::condition_variable_any m_arrival;
    std::vector<std::pair<bool, std::string>> m_waiting;
    std::jthread m_thread{[this](const std::stop_token& stop) { print(stop); }};
};

/// A script that is uploaded without a command is the command.
Launch launchOfScript(const Arguments& arguments)
{
    const Path script = arguments.text("upload");
    if (std::error_code error; std::filesystem::is_directory(script, error))
        throw arguments.usageError("Say what to run in the uploaded folder, as in: -- python3 app.py");
    return runningScript({.seconds = 0}, script.filename());
}

Launch chosenLaunch(const Arguments& arguments)
{
    const int choices = int{arguments.has("gst")} + int{arguments.has("edgeai-config")} + int{arguments.has("launch")}
        + int{!arguments.operands().empty()};
    if (choices == 0 && !arguments.text("upload").empty())
        return launchOfScript(arguments);
    if (choices != 1)
        throw arguments.usageError("Give one of --gst, --edgeai-config, --launch, or a command after --.");
    Launch launch{.text = joinWords(arguments.operands()), .seconds = 0};
    if (arguments.has("gst"))
        launch = {.kind = Launch::Kind::Pipeline, .text = arguments.text("gst"), .seconds = 0};
    if (arguments.has("edgeai-config"))
        launch = {.kind = Launch::Kind::EdgeAiConfig, .text = arguments.text("edgeai-config"), .seconds = 0};
    if (arguments.has("launch")) {
        const auto saved = loadWorkspace(arguments.required("workspace")).launches;
        const auto found = std::ranges::find(saved, arguments.text("launch"), &Launch::name);
        if (found == saved.end())
            throw arguments.usageError("The workspace has no launch profile called \"" + arguments.text("launch")
                                       + "\".");
        launch = *found;
    }
    return launch;
}

Launch launchFrom(const Arguments& arguments)
{
    auto launch = chosenLaunch(arguments);
    if (arguments.has("upload"))
        launch.upload = uploadPath(arguments.required("upload"));
    if (arguments.has("gst-tracer")) {
        if (!launch.isCommand())
            throw arguments.usageError("--gst-tracer is for a command. A pipeline or a config runs under the tracer "
                                       "anyway, so leave it out.");
        launch.kind = Launch::Kind::GstCommand;
    }
    if (arguments.has("frame-at") && launch.kind == Launch::Kind::GstCommand)
        throw arguments.usageError("--frame-at has no effect under GStreamer's tracer, where a frame is a buffer.");
    launch.name = arguments.text("name", launch.name);
    launch.folder = arguments.text("cwd", launch.folder);
    launch.frameStart = arguments.text("frame-at", launch.frameStart);
    launch.seconds = arguments.number("seconds", setting_limits::recordingSeconds).value_or(launch.seconds);
    if (const auto rate = arguments.number("sample-rate", {0, setting_limits::sampleRate.most})) {
        if (*rate > 0 && launch.kind != Launch::Kind::Application)
            throw arguments.usageError(
                "--sample-rate samples a Python application, so it has no effect on a pipeline.");
        if (*rate > 0 && *rate < setting_limits::sampleRate.least)
            throw arguments.usageError("--sample-rate must be at least 1, or 0 for no sampling.");
        launch.sampleRate = *rate;
    }
    checkUpload(launch);
    launch.name = launchName(launch);
    return launch;
}

} // namespace

int traceCommand(const QStringList& words)
{
    const Arguments arguments(
        words, "Runs an application or a GStreamer pipeline on the board, and shows where its frames' time goes.",
        "[-- COMMAND...]",
        {boardOptions(),
         {{"out", "folder", "Where the run file goes."},
          {"seconds", "n", "Interrupt it after this long; otherwise it runs to its end or until Ctrl+C."},
          {"gst", "pipeline", "What would follow gst-launch-1.0."},
          {"gst-tracer", nullptr, "Time the elements of the GStreamer pipelines that the command runs."},
          {"edgeai-config", "file", "A config of TI's edgeai-gst-apps, here or as board:PATH."},
          {"launch", "name", "A launch profile saved in --workspace."},
          {"workspace", "folder", "The workspace that has that profile."},
          {"upload", "path", "A script or a folder on this computer: it is sent, and the command starts in its copy."},
          {"cwd", "folder", "The folder on the board to start in; with --upload, relative to the copy."},
          {"frame-at", "name", "The model or function whose call starts a frame (each capture)."},
          {"sample-rate", "hertz", "How often to sample a Python application's stacks; 0 for never (250)."},
          {"name", "name", "What to call the run."},
          {"stop-demo", nullptr,
           "Stop TI's demo while tracing, and start it again. Both reset the cameras' set-up."}}});
    TraceRequest request{launchFrom(arguments), arguments.required("out")};
    makeFolder(request.folder);
    const bool isApplication = request.launch.isCommand();
    TerminalJob job;
    job.context.mayStopDemo = [&] { return mayStopDemo(arguments); };
    auto board = connectToBoard(arguments, job.context);
    std::optional<OutputRelay> relay;
    if (isApplication) {
        // The terminal is the application's from here on.
        deliver({});
        job.context.onProgress = [](const Progress&) {};
        request.onOutput = std::bind_front(&OutputRelay::add, &relay.emplace());
    }
    const auto [result, exitStatus] = trace(board, request, job.context);
    relay.reset();
    const auto text = writeText(makeReport({.results = {result}}));
    if (isApplication)
        std::cerr << '\n' << text;
    else
        deliver(text);
    if (isApplication && exitStatus.value_or(0) != 0)
        return *exitStatus;
    for (const auto& finding : isApplication ? std::vector<Finding>{} : result->findings) {
        if (finding.severity == Severity::Error)
            complain(finding.message);
    }
    if (result->status == RunStatus::Complete)
        return done;
    return result->hasBadInput ? badInput : failed;
}

} // namespace npuscope::cli
