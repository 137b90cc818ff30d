#include "core/readers/benchmark_lines.h"

#include "core/text/strings.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

bool isBenchmarkSetUp(std::string_view line)
{
    return std::ranges::any_of(std::array{"Log parameter values verbosely", "Min num runs: [", "Num runs: [",
                                          "Num threads: ", "Loaded model ", "delegate created.", " delegate for ",
                                          "External delegate path: [", "nodes delegated out of", "xplicitly applied",
                                          "node(s) with delegate", "Initialized session in"},
                               [&](const char* sign) { return contains(line, sign); });
}

/// The op profile's totals have the same form.
bool isBenchmarkStatistics(std::string_view line)
{
    return contains(line, "count=") && (contains(line, " curr=") || contains(line, " first="))
        && !contains(line, "(microseconds):") && !contains(line, "(bytes):");
}

} // namespace

BenchmarkLine kindOfBenchmarkLine(std::string_view line)
{
    if (isBenchmarkStatistics(line))
        return BenchmarkLine::Statistics;
    if (contains(line, "STARTING!"))
        return BenchmarkLine::Banner;
    if (contains(line, "Running benchmark for"))
        return BenchmarkLine::Phase;
    if (contains(line, benchmarkClosingMarker) || contains(line, "Model initialization:"))
        return BenchmarkLine::Closing;
    if (contains(line, "Profiling Info for Regular Benchmark Runs"))
        return BenchmarkLine::Profile;
    if (benchmarkedPath(line))
        return BenchmarkLine::Model;
    return isBenchmarkSetUp(line) ? BenchmarkLine::SetUp : BenchmarkLine::Other;
}

std::optional<std::string_view> benchmarkedPath(std::string_view line)
{
    if (const auto path = after(line, "Graph: ["))
        return path->substr(0, path->find(']'));
    if (const auto path = after(line, "Loading model from: "))
        return path;
    return line.ends_with(".tflite") ? after(line, "Model:   ") : std::nullopt;
}

std::optional<double> benchmarkThreads(std::string_view line)
{
    auto text = after(line, "Num threads:");
    if (!text)
        text = after(line, "#threads used for CPU inference:");
    const auto value = trimmed(text.value_or(""));
    return parseNumber(value.starts_with('[') ? bracketedText(value.substr(1)) : std::string(value));
}

std::string bracketedText(std::string_view text)
{
    return printable(text.substr(0, text.find(']')));
}

std::string performanceOptionIn(std::string_view line)
{
    const auto end = std::min(line.find(": count="), line.find(":  failed!"));
    if (end == std::string_view::npos)
        return {};
    const auto label = line.substr(0, end);
    for (const auto* start : {"cpu w/ ", "gpu-", "nnapi(", "dsp w/ ", "coreml"}) {
        if (const auto place = label.find(start); place != std::string_view::npos)
            return printable(label.substr(place));
    }
    return {};
}

} // namespace npuscope
