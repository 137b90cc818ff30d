#include "core/analysis/application/application.h"

#include "core/analysis/model/diagnosis.h"
#include "core/analysis/statistics.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// A camera outranks a file, since any camera paces the frames.
void addFrameSource(Result& result, const Run& run)
{
    result.frameSource = run.supplied.frameSource;
    auto fps = run.supplied.sourceFps;
    for (const auto& [key, text] : run.calls.messages) {
        const auto parts = words(text);
        if (key != "source" || parts.size() < 2
            || (parts[0] != "camera" && (parts[0] != "file" || result.frameSource == "camera")))
            continue;
        result.frameSource = parts[0];
        fps = parseNumber(parts[1]) > 0 ? parseNumber(parts[1]) : run.supplied.sourceFps;
    }
    result.metrics.set(metric::sourceFps,
                       fps ? Value(*fps, Origin::Entered) : Value::unavailable("the source does not state its rate"));
}

void addFrameMetrics(Metrics& metrics, const ApplicationProfile& profile)
{
    std::vector<double> times;
    times.reserve(profile.frames.size());
    for (const auto& frame : profile.frames)
        times.push_back(frame.time);
    metrics.set(metric::frames, Value::measured(static_cast<double>(times.size())));
    metrics.set(metric::frameTime,
                times.empty() ? Value::unavailable("there is no whole frame") : Value::measured(mean(times)));
    metrics.set(metric::fps, 1000 / metrics[metric::frameTime]);
    for (const auto& [name, fraction] :
         {std::pair{metric::frameTimeP50, 0.5}, {metric::frameTimeP95, 0.95}, {metric::frameTimeMax, 1.0}})
        metrics.set(name, times.empty() ? metrics[metric::frameTime] : Value::measured(quantile(times, fraction)));
}

void addHookFindings(Result& result, const ApplicationProfile& profile)
{
    struct Known {
        const char* key;
        const char* message;
    };
    constexpr std::array known{
        Known{"camera-missing", "The camera {} does not exist. Plug it in, or enable it in the device tree."},
        Known{"camera-busy", "The camera is busy, and this program holds it: {}. End it, and trace again."},
        Known{"camera-unusable",
              "The camera {} gives no frames. Set up its media pipeline first, as the board's login script does "
              "(media-ctl, or setup_cameras.sh on TI's boards)."},
        Known{"file-unreadable",
              "OpenCV cannot open {}. Check the path, and the folder that the application starts in."},
        Known{"no-display",
              "cv2.imshow failed: \"{}\". Start the board's desktop, or set WAYLAND_DISPLAY or DISPLAY in the launch "
              "profile."},
        Known{"dropped",
              "At least {} lines of the trace were lost, so some frames lack stages. Make fewer marks, or use a faster "
              "link."}};
    // An application may try several cameras and carry on with one.
    const auto severity =
        profile.frames.size() > 1 || result.status == RunStatus::Running ? Severity::Warning : Severity::Error;
    for (const auto& [key, message] : known) {
        if (const auto* text = profile.log.message(key))
            result.findings.push_back({key, severity, fmt::format(fmt::runtime(message), *text)});
    }
    if (profile.log.damagedLines > 0)
        result.findings.push_back(
            {finding::damagedLines, Severity::Warning,
             formatCounted(profile.log.damagedLines, "line")
                 + " of the trace could not be read. Nothing but the hook and the marks may write to NPUSCOPE_TRACE."});
}

std::string whyNoFrames(const ApplicationProfile& profile, const std::string& wantedStart)
{
    if (!profile.log.message("python") && profile.log.calls.empty())
        return "The program made no frames: no Python with the hook started, and nothing "
               "wrote marks. Leave -I, -E, -S and sudo out of the command, or add marks.";
    if (wantedStart.empty())
        return "The application made no frames: it neither captured nor ran a model twice. "
               "Name the function that starts a frame (--frame-at), or add marks.";
    return "The application made no frames: it did not call " + wantedStart
        + " twice. Check the name, or leave it out.";
}

void addFrameFindings(Result& result, const ApplicationProfile& profile, const Run& run)
{
    if (profile.frames.empty()) {
        if (result.status == RunStatus::Running || run.launched.done.has("start_error")
            || run.launched.done.has("folder_error"))
            return;
        const auto* offer = " If it is built on GStreamer, trace it with GStreamer's tracer (--gst-tracer).";
        result.findings.push_back(
            {finding::noFrames, Severity::Error, whyNoFrames(profile, run.launched.launch.frameStart) + offer});
        return;
    }
    const auto& last = profile.frames.back();
    const double silence =
        (run.launched.done["interrupted_ns"].number().value_or(0) - static_cast<double>(last.start)) / 1e6 - last.time;
    if (silence > std::max(1000.0, 3 * *result.metrics[metric::frameTimeMax]))
        result.findings.push_back({finding::framesStopped, Severity::Error,
                                   fmt::format("The application made no frame in its last {} s, which its rate leaves "
                                               "out. See its output, and the last calls before that.",
                                               formatBrief(silence / 1000))});
    if (profile.frameStart != "capture" && profile.frameStart != "frame mark")
        result.findings.push_back({finding::frameStart, Severity::Info,
                                   fmt::format("A frame starts at each {}, on {}.", profile.frameStart,
                                               profile.threadName(profile.frameThread))});
    if (std::ranges::any_of(profile.totals,
                            [&](const CalleeTotal& total) { return total.thread != profile.frameThread; }))
        result.findings.push_back({finding::otherThreads, Severity::Info,
                                   "Other threads or processes work at the same time. Their calls are in the timeline "
                                   "and the table of calls, not in the bar."});
    const auto& slowest = std::ranges::max(profile.groups, {}, [&](const FrameGroup& group) {
        return group.frames * 20 >= profile.frames.size() ? group.meanTime : 0;
    });
    if (const double all = *result.metrics[metric::frameTime]; slowest.meanTime > 1.1 * all)
        result.findings.push_back(
            {finding::meanFlatters, Severity::Info,
             fmt::format("The {} that ran {} take {} ms. Lighter frames pull the mean down to {} ms.",
                         formatCounted(slowest.frames, "frame"), slowest.label, formatBrief(slowest.meanTime),
                         formatBrief(all))});
}

void addSampling(Result& result, const ApplicationProfile& profile)
{
    const auto& stacks = profile.stacks;
    if (!profile.samples.empty()) {
        const auto samplesInAFrame =
            Value::measured(static_cast<double>(profile.samples.size())) / result.metrics[metric::frames];
        result.metrics.set(metric::sampleRate, samplesInAFrame * result.metrics[metric::fps]);
    }
    if (const auto* reason = profile.log.message("not-sampled"))
        result.findings.push_back({finding::notSampled, Severity::Warning,
                                   "Python's functions could not be sampled: " + *reason
                                       + ". The other times hold. Add marks to name the parts of the frame."});
    else if (!stacks.problem.empty())
        result.findings.push_back(
            {finding::notSampled, Severity::Warning,
             "Python's functions could not be sampled. " + stacks.problem
                 + " The other times hold. Log in as root, or set kernel.yama.ptrace_scope to 1 or less."});
    if (stacks.damagedLines > 0)
        result.findings.push_back({finding::damagedRecords, Severity::Warning,
                                   formatCounted(stacks.damagedLines, "line")
                                       + " of the stack samples could not be read, so functions may lack time."});
    if (!stacks.source.empty())
        result.findings.push_back(
            {finding::sourceKept, Severity::Info,
             fmt::format("This run holds {} of the application's source: only those that it shows. A trace without "
                         "sampling holds none.",
                         formatCounted(stacks.source.size(), "line"))});
}

/// Python ends a traceback, and most programs their complaints, with the line that matters.
std::string lastWordsOf(const LaunchLog& log)
{
    const auto printed = lines(trimmed(log.errors));
    return printed.empty() || printed.back().empty() ? " See its output in the board log."
                                                     : " It said: \"" + printable(printed.back().substr(0, 300)) + "\"";
}

} // namespace

void addApplication(Result& result, const Run& run)
{
    auto profile = std::make_shared<ApplicationProfile>(profileApplication(run.calls, run.launched.launch.frameStart));
    profile->usage = run.usage;
    profile->stacks = run.stacks;
    placeSamples(*profile);
    addFrameMetrics(result.metrics, *profile);
    addFrameSource(result, run);
    addHookFindings(result, *profile);
    addFrameFindings(result, *profile, run);
    addSampling(result, *profile);
    result.application = std::move(profile);
}

void addLaunchFindings(Result& result, const Run& run)
{
    const auto& done = run.launched.done;
    const auto& launch = run.launched.launch;
    auto& findings = result.findings;
    const auto fail = [&](FindingId id, const std::string& message) {
        findings.insert(findings.begin(), {id, Severity::Error, message});
    };
    // A command that failed by itself has not shown that the tracer is missing.
    if (launch.kind == Launch::Kind::GstCommand && !done["interrupted"].flag()
        && (done["exit_status"].integer() != 0 || done.has("signal")))
        std::erase_if(findings, [](const Finding& finding) { return finding.id == finding::noTracer; });
    const bool isExplained = result.pipeline && std::ranges::count(findings, Severity::Error, &Finding::severity) > 0;
    if (done.has("folder_error") || done.has("start_error")) {
        std::erase_if(findings, [](const Finding& finding) { return finding.id == finding::noTracer; });
        const char* program = launch.kind == Launch::Kind::Pipeline ? "gst-launch-1.0" : "The command";
        fail(finding::cannotStart,
             done.has("start_error")
                 ? fmt::format("{} cannot be started on the board: {}. Check that it is installed there.", program,
                               done["start_error"].text())
                 : fmt::format("{} cannot start in its folder on the board: {}. Check that the folder exists.", program,
                               done["folder_error"].text()));
    } else if (done["was_killed"].flag()) {
        findings.push_back({finding::programKilled, Severity::Warning,
                            "The program ignored SIGINT and was killed. Its last moments may be missing."});
    } else if (done.has("signal") && !(done["interrupted"].flag() && done["signal"].integer() == 2)) {
        fail(finding::programCrashed,
             "The program crashed, with " + signalName(done["signal"].smallInteger()) + "."
                 + lastWordsOf(run.launched));
    } else if (done["exit_status"].integer() != 0 && !done["interrupted"].flag() && !isExplained) {
        fail(finding::programFailed,
             fmt::format("The program ended with exit status {}.{}", done["exit_status"].integer(),
                         lastWordsOf(run.launched)));
    }
    if (const auto count = done["left_behind"].integer(); count > 0)
        findings.push_back({finding::processesEnded, Severity::Info,
                            fmt::format("The program left {} of its processes running. They were ended.", count)});
    if (const auto bytes = done["dropped_bytes"].number(); bytes > 0)
        findings.push_back({finding::outputFlood, Severity::Warning,
                            "The program flooded its output, and " + formatBytes(*bytes)
                                + " from the middle were dropped. Printing that much also costs frame time."});
}

} // namespace npuscope
