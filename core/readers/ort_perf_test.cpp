#include "core/readers/log_text.h"
#include "core/readers/tool_output.h"
#include "core/run/delegates.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

/// What onnxruntime_perf_test prints. It names neither model nor provider, but a log may show the command.
namespace npuscope {
namespace {

struct PerfTestFigure {
    const char* label;
    MetricName name;
};

/// In the order in which they are printed.
constexpr std::array perfTestFigures{
    PerfTestFigure{"Session creation time cost:", metric::loadTime},
    PerfTestFigure{"First inference time cost:", metric::firstInferenceTime},
    PerfTestFigure{"Total inference requests:", metric::samples},
    PerfTestFigure{"Average inference time cost:", metric::wallTimeMean},
    PerfTestFigure{"Average inference time cost total:", metric::wallTimeMean},
    PerfTestFigure{"Min Latency", metric::wallTimeMin},
    PerfTestFigure{"Max Latency", metric::wallTimeMax},
    PerfTestFigure{"P50 Latency", metric::wallTimeP50},
    PerfTestFigure{"P95 Latency", metric::wallTimeP95},
};

const PerfTestFigure* perfTestFigureIn(std::string_view line)
{
    const auto* found = std::ranges::find_if(
        perfTestFigures, [&](const PerfTestFigure& figure) { return contains(line, figure.label); });
    return found == perfTestFigures.end() ? nullptr : found;
}

/// From ": 0.5 s" or "24 ms"; older versions print " is 0.5sec". The unit shows that the number is whole.
std::optional<double> millisecondsIn(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(": \t"), text.size()));
    text.remove_prefix(text.starts_with("is ") ? 3 : 0);
    const auto end = std::min(text.find_first_not_of("0123456789.e+-"), text.size());
    const auto number = parseNumber(text.substr(0, end));
    const auto unit = trimmed(text.substr(end));
    if (!number || *number < 0)
        return std::nullopt;
    if (unit.starts_with("ms"))
        return number;
    return unit.starts_with('s') ? std::optional(*number * 1000) : std::nullopt;
}

struct PerfTestCommand {
    std::string model;
    std::string provider;
};

std::optional<PerfTestCommand> perfTestCommandIn(std::string_view line)
{
    const auto arguments = words(after(line, "onnxruntime_perf_test").value_or(""));
    PerfTestCommand command{.provider = contains(line, "--plugin_eps") ? "plug-in" : "cpu"};
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        if (index > 0 && arguments[index - 1] == "-e")
            command.provider = printable(arguments[index]);
        else if (arguments[index].ends_with(".onnx") || arguments[index].ends_with(".ort"))
            command.model = modelNameIn(arguments[index]);
    }
    return command.model.empty() ? std::nullopt : std::optional(command);
}

bool reportsPerfTestFailure(std::string_view line)
{
    return contains(line, "Run failed:") || contains(line, "PerformanceRunner::RunOneIteration caught exception")
        || contains(line, "Segmentation fault");
}

void describePerfTestRun(LoggedRun& run)
{
    std::string provider;
    std::string threads;
    for (const auto line : lines(run.text)) {
        if (const auto command = perfTestCommandIn(line)) {
            run.model = command->model;
            provider = command->provider;
        } else if (const auto count = numberAfter(line, "Setting intra_op_num_threads to"); count >= 1 && count < 1e6) {
            threads = formatCounted(static_cast<std::size_t>(*count), "thread");
        }
    }
    run.setUp = {provider, threads};
}

} // namespace

bool looksLikeOrtPerfTest(std::string_view text)
{
    return contains(text, "Session creation time cost:") || contains(text, "Average inference time cost");
}

std::vector<LoggedRun> splitOrtPerfTest(std::string_view text)
{
    std::vector<std::size_t> starts;
    const PerfTestFigure* latest = nullptr;
    std::size_t number = 0;
    for (const auto line : lines(text)) {
        ++number;
        const auto* figure = perfTestFigureIn(line);
        const bool isSetUp = perfTestCommandIn(line) || contains(line, "_op_num_threads to");
        if (latest && (isSetUp || (figure && figure <= latest))) {
            starts.push_back(number);
            latest = nullptr;
        }
        if (figure)
            latest = figure;
    }
    auto runs = cutBeforeLines(text, starts);
    std::ranges::for_each(runs, describePerfTestRun);
    return runs;
}

void foldOrtPerfTest(Run& run, std::string_view text, std::size_t firstLine)
{
    run.runtime.name = "ONNX Runtime";
    run.runtime.delegate = unnamedDelegate;
    run.passes.push_back({.kind = PassKind::Log, .log = std::string(text.substr(0, 100'000))});
    Metrics metrics;
    auto number = firstLine - 1;
    for (const auto line : wholeLines(text, {"time cost", "requests:", " Latency"}, run.notes, firstLine)) {
        ++number;
        if (reportsPerfTestFailure(line)) {
            run.problems.push_back(failedAtLine("The test", number, line));
            return;
        }
        if (const auto command = perfTestCommandIn(line))
            run.runtime.delegate = command->provider + " execution provider";
        const auto* figure = perfTestFigureIn(line);
        if (!figure)
            continue;
        const auto rest = after(line, figure->label).value_or("");
        if (const auto value = contains(line, "requests:") ? numberAfter(rest, "") : millisecondsIn(rest))
            metrics.set(figure->name, Value::measured(*value));
        else
            noteDamagedLine(run.notes, number);
    }
    if (metrics[metric::wallTimeMean])
        run.given = std::move(metrics);
    else
        run.problems.push_back({"log-cut-off",
                                fmt::format("The log ends at line {} without an average inference time.", number),
                                "Let onnxruntime_perf_test finish, without -n, and save its output."});
}

} // namespace npuscope
