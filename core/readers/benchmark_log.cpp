#include "core/readers/log_text.h"
#include "core/readers/tool_output.h"
#include "core/run/delegates.h"
#include "core/run/run.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

constexpr std::string_view closingMarker = "nference timings in us:";

bool reportsBenchmarkFailure(std::string_view line)
{
    return std::ranges::any_of(std::array{"Benchmarking failed", "Failed to apply", "Failed to allocate tensors",
                                          "Failed to load model", "Failed to mmap model", "Failed to invoke",
                                          "failed to invoke", "failed to prepare", "Segmentation fault"},
                               [&](const char* sign) { return contains(line, sign); });
}

/// The text of a parameter that is printed as "[text]".
std::string bracketedText(std::string_view text)
{
    return printable(text.substr(0, text.find(']')));
}

/// Arm NN's library says nothing of the processor, so it is named with its backends if all of them are the CPU's.
std::string nameOfExternalDelegate(const std::string& path, std::string_view options)
{
    const auto list = after(options, "backends:").value_or("");
    const auto backends = trimmed(list.substr(0, list.find(';')));
    const auto isOnCpu = [](std::string_view backend) {
        return trimmed(backend) == "CpuAcc" || trimmed(backend) == "CpuRef";
    };
    if (contains(lowered(path), "armnn") && !backends.empty() && std::ranges::all_of(split(backends, ','), isOnCpu))
        return fmt::format("Arm NN ({})", backends);
    return path.empty() ? "EXTERNAL" : path;
}

class BenchmarkReader {
public:
    explicit BenchmarkReader(Run& run)
        : m_run(run)
    {
    }

    void read(std::string_view line, std::size_t number)
    {
        bool isSound = true;
        if (reportsBenchmarkFailure(line) && m_run.problems.empty())
            m_run.problems.push_back(failedAtLine("The benchmark", number, line));
        else if (contains(line, "Running benchmark for"))
            ++m_phases;
        else if (contains(line, closingMarker))
            isSound = readClosing(line);
        else if (contains(line, "count=") && contains(line, " first=") && !contains(line, "): "))
            isSound = readStatistics(line);
        else if (const auto applied = after(line, "Explicitly applied "))
            readDelegate(*applied);
        else if (const auto path = after(line, "External delegate path: ["))
            m_externalPath = bracketedText(*path);
        else if (const auto options = after(line, "External delegate options: ["))
            m_externalOptions = bracketedText(*options);
        if (!isSound)
            noteDamagedLine(m_run.notes, number);
    }

    const Metrics& metrics() const { return m_metrics; }

private:
    /// The warm-up prints the same line first.
    bool readStatistics(std::string_view line)
    {
        if (std::max(m_phases, ++m_statisticsLines) < 2)
            return true;
        const auto count = numberAfter(line, "count=");
        // A run of equal times is printed as "curr=N(all same)".
        const bool isSame = contains(line, "(all same)");
        const auto mean = numberAfter(line, isSame ? " first=" : " avg=");
        const auto fastest = isSame ? mean : numberAfter(line, " min=");
        const auto slowest = isSame ? mean : numberAfter(line, " max=");
        const auto spread = isSame ? 0.0 : numberAfter(line, " std=");
        if (!count || !mean || !fastest || !slowest || !spread)
            return false;
        m_metrics.set(metric::samples, Value::measured(*count));
        m_metrics.set(metric::wallTimeMean, Value::measured(*mean / 1000));
        m_metrics.set(metric::wallTimeMin, Value::measured(*fastest / 1000));
        m_metrics.set(metric::wallTimeMax, Value::measured(*slowest / 1000));
        m_metrics.set(metric::wallTimeStddev, Value::measured(*spread / 1000));
        return true;
    }

    bool readClosing(std::string_view line)
    {
        const bool isOldest = contains(line, "Average inference");
        const auto* oldLabel = contains(line, "no stats:") ? "no stats:" : "Inference:";
        const auto mean = numberAfter(line, isOldest ? oldLabel : "Inference (avg):");
        if (mean)
            m_metrics.set(metric::wallTimeMean, Value::measured(*mean / 1000));
        if (const auto load = mean ? numberAfter(line, "Init:") : std::nullopt)
            m_metrics.set(metric::loadTime, Value::measured(*load / 1000));
        if (const auto first = mean ? numberAfter(line, "First inference:") : std::nullopt)
            m_metrics.set(metric::firstInferenceTime, Value::measured(*first / 1000));
        return mean.has_value();
    }

    void readDelegate(std::string_view text)
    {
        const auto name = text.substr(0, text.find(' '));
        if (contains(text, "will not be executed"))
            m_run.notes.push_back({finding::nothingOffloaded, "The delegate took no operator, so these are CPU times.",
                                   "Quantise the model to int8 and convert it for this accelerator."});
        else if (name == "EXTERNAL")
            m_run.runtime.delegate = nameOfExternalDelegate(m_externalPath, m_externalOptions);
        else if (name != "XNNPACK")
            m_run.runtime.delegate = printable(name) + " delegate";
    }

    Run& m_run;
    Metrics m_metrics;
    std::string m_externalPath;
    std::string m_externalOptions;
    int m_phases = 0;
    int m_statisticsLines = 0;
};

} // namespace

bool looksLikeBenchmarkLog(std::string_view text)
{
    return contains(text, closingMarker) || contains(text, "Running benchmark for at least")
        || (contains(text, "STARTING!") && contains(text, "Graph: [")) || contains(text, "= Run Order =");
}

bool mayHoldBenchmarkLog(std::string_view piece)
{
    // A search stops at every character like its first, so each sign starts with one that counts and traces lack.
    return contains(piece, "mings in us:") || contains(piece, "Running benchmark for at least")
        || contains(piece, "STARTING!") || contains(piece, "= Run Order =");
}

std::string benchmarkedModel(std::string_view text, const std::string& fallback)
{
    const auto rest = after(text, "Graph: [").value_or("");
    auto path = rest.substr(0, rest.find_first_of("]\r\n"));
    path.remove_prefix(path.rfind('/') + 1);
    return path.empty() ? fallback : printable(path.substr(0, path.rfind(".tflite")));
}

void foldBenchmarkLog(Run& run, std::string_view text, std::size_t firstLine)
{
    run.runtime.name = "TFLite";
    BenchmarkReader reader(run);
    auto number = firstLine;
    for (const auto line : wholeLines(text, {closingMarker, "count="}, run.notes, firstLine))
        reader.read(line, number++);
    const bool delegateFailed =
        std::ranges::any_of(run.passes, [](const Pass& pass) { return pass.done["outcome"].text() == "failed"; });
    if (!run.problems.empty() || delegateFailed)
        return;
    for (const auto& metric : reader.metrics())
        run.given.set(metric);
    if (run.passes.empty())
        run.passes.push_back({.kind = PassKind::Log, .log = std::string(text.substr(0, 100'000))});
    foldOpProfile(run, text, firstLine);
    if (!run.given[metric::wallTimeMean] && run.passes.back().profile.nodes.empty())
        run.problems.push_back({"log-cut-off",
                                fmt::format("The log ends at line {} without a timed result.", number - 1),
                                "Let benchmark_model finish, and save both its output streams."});
}

} // namespace npuscope
