#include "app/cli/commands.h"

#include "app/cli/board_options.h"
#include "app/cli/run_outcome.h"
#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/accelerators/accelerator.h"
#include "core/run/counter_set.h"
#include "core/session/make_report.h"
#include "core/text/strings.h"
#include "core/writers/report.h"
#include "remote/jobs/idle_options.h"
#include "remote/jobs/watch_job.h"

namespace npuscope::cli {
namespace {

RunSettings settingsFrom(const Arguments& arguments)
{
    if (int{arguments.has("runs")} + int{arguments.has("seconds")} + int{arguments.has("until-stopped")} > 1)
        throw arguments.usageError("Give only one of --runs, --seconds and --until-stopped.");
    RunSettings settings;
    settings.runs = arguments.wholeNumber("runs", setting_limits::runs, settings.runs);
    settings.seconds = arguments.number("seconds", setting_limits::measuringSeconds).value_or(0);
    settings.untilStopped = arguments.has("until-stopped");
    settings.rate = arguments.number("rate", setting_limits::rate).value_or(0);
    settings.warmup = arguments.wholeNumber("warmup", setting_limits::warmupRuns, settings.warmup);
    settings.interleaved = arguments.has("interleave");
    if (arguments.has("passes"))
        settings.passes = parsePasses(arguments.text("passes"));
    if (arguments.has("events"))
        settings.events = selectableCounters().parse(arguments.text("events"));
    settings.threads = arguments.wholeNumber("threads", setting_limits::threads, settings.threads);
    settings.xnnpack = arguments.choice("xnnpack", {"on", "off"}) == "on";
    settings.useNpu = !arguments.has("cpu");
    settings.delegateOptions = parseDelegateOptions(arguments.texts("delegate-option"));
    settings.timeoutSeconds = arguments.number("timeout", setting_limits::timeoutSeconds).value_or(0);
    settings.vela = velaSettingsFrom(arguments);
    settings.dimensions = parseDimensions(joined(arguments.texts("dim"), ","));
    settings.shapes = parseInputShapes(arguments.texts("shape"));
    settings.signature = arguments.text("signature");
    std::vector<std::string> levels{"auto"};
    for (const auto& level : optimisationLevels())
        levels.push_back(level.first);
    for (const auto& [name, level] : optimisationLevels()) {
        if (name == arguments.choice("graph-optimisation", levels))
            settings.optimisationLevel = level;
    }
    settings.inputFiles = arguments.texts("input");
    settings.samplesSystem = !arguments.has("no-system");
    return settings;
}

} // namespace

int runCommand(const QStringList& words)
{
    const Arguments arguments(
        words,
        "Measures models: files or folders on this computer, or board:PATH. Ctrl+C stops and keeps what arrived.",
        "MODEL...",
        {boardOptions(),
         {{"out", "folder", "Where the run files go."},
          {"save-compiled", "folder", "Write the models that npuscope compiled there."},
          {"runs", "n", "Timed inferences in all (200)."},
          {"seconds", "n", "Time inferences for this long instead."},
          {"until-stopped", nullptr, "Time inferences until Ctrl+C."},
          {"rate", "fps", "Pace the inferences, as a camera would."},
          {"warmup", "n", "Untimed inferences in each process (5)."},
          {"interleave", nullptr, "Run the models in turn in one process."},
          {"passes", "list", "Any of latency,nodes,counters,layers (all)."},
          {"events", "list", "PMU events by index or name, or basic, bus, mac, stalls, all (bus)."},
          {"threads", "n", "CPU threads (1)."},
          {"xnnpack", "on|off", "Use XNNPACK where the library has it (on)."},
          {"cpu", nullptr, "Leave the NPU out."},
          {"delegate-option", "key=value", "An option for the TFLite delegate. Repeatable."},
          {"signature", "name", "The TFLite signature to time (the main subgraph's)."},
          {"shape", "name=1x3x96x128", "The shape of an input that has dynamic dimensions. Repeatable."},
          {"dim", "[name=]n", "The size of a model's dynamic dimensions, or of one (1). Repeatable."},
          {"graph-optimisation", "level", "ONNX Runtime's: auto, disabled, basic, extended or all (auto)."},
          {"input", "file or folder",
           "Your own .npy, raw or image input, which also sets a dynamic shape; the run records a summary of the "
           "outputs, which compare checks. All of a folder's files are run, and its first is timed. Repeatable, in the "
           "order of the model's inputs."},
          {"no-system", nullptr, "Do not sample load, temperatures and clocks."},
          {"stop-demo", nullptr, "Stop TI's demo while measuring, and start it again. Both reset the cameras' set-up."},
          {"timeout", "seconds", "Give up on a load or an inference after this long."}},
         velaOptions()});
    const MeasureRequest request{.models = modelsNamedBy(arguments.operands()),
                                 .settings = settingsFrom(arguments),
                                 .folder = arguments.required("out")};
    makeFolder(request.folder);
    TerminalJob job;
    job.context.mayStopDemo = [&] { return mayStopDemo(arguments); };
    auto board = connectToBoard(arguments, job.context);
    for (const auto& warning : checkIdleOptions(request, board, job.context))
        complain(warning);
    const auto results = measure(board, request, job.context);
    if (arguments.has("save-compiled"))
        saveCompiledModels(results, request, arguments.text("save-compiled"));
    return conclude(results, request);
}

int watchCommand(const QStringList& words)
{
    const Arguments arguments(
        words, "Records a board's load, DDR bandwidth, temperatures and clocks.", "",
        {boardOptions(),
         {{"out", "folder", "Where the run file goes."}, {"seconds", "n", "For this long; otherwise until Ctrl+C."}}});
    const Path folder = arguments.required("out");
    const double seconds = arguments.number("seconds", setting_limits::recordingSeconds).value_or(0);
    makeFolder(folder);
    const TerminalJob job;
    auto board = connectToBoard(arguments, job.context);
    deliver(writeText(makeReport({.results = {watchSystem(board, seconds, folder, job.context)}})));
    return done;
}

} // namespace npuscope::cli
