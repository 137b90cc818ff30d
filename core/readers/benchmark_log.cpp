#include "core/readers/benchmark_delegate.h"
#include "core/readers/benchmark_lines.h"
#include "core/readers/log_text.h"
#include "core/readers/tool_output.h"
#include "core/run/delegates.h"
#include "core/run/run.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope {
namespace {

constexpr std::string_view liteRtMarker = "Warmup (first):";

bool reportsBenchmarkFailure(std::string_view line)
{
    return std::ranges::any_of(std::array{"Benchmarking failed", "Failed to apply", "Failed to allocate tensors",
                                          "Failed to load model", "Failed to mmap model", "Failed to invoke",
                                          "failed to invoke", "failed to prepare", "Segmentation fault",
                                          "] Run failed: ", "No inference runs were performed", ":  failed!"},
                               [&](const char* sign) { return contains(line, sign); });
}

/// Nothing for a damaged line; one that ends in a space may lack its deviation.
/// Equal times, and a single one, are printed as "curr=N(all same)" and "curr=N".
std::optional<Metrics> statisticsIn(std::string_view printed)
{
    std::string line(printed);
    std::ranges::replace(line, '(', ' ');
    const auto count = numberAfter(line, "count=");
    const bool isSame = contains(line, "all same)") || (count == 1 && !contains(line, " first="));
    const auto mean = numberAfter(line, isSame ? " curr=" : " avg=");
    const auto fastest = isSame ? mean : numberAfter(line, " min=");
    const auto slowest = isSame ? mean : numberAfter(line, " max=");
    const auto spread = isSame ? 0.0 : numberAfter(line, " std=");
    if (!count || !mean || !fastest || !slowest || (!spread && !line.ends_with(' ')))
        return std::nullopt;
    Metrics metrics;
    metrics.set(metric::samples, Value::measured(*count));
    metrics.set(metric::wallTimeMean, Value::measured(*mean / 1000));
    metrics.set(metric::wallTimeMin, Value::measured(*fastest / 1000));
    metrics.set(metric::wallTimeMax, Value::measured(*slowest / 1000));
    if (spread && *count > 1)
        metrics.set(metric::wallTimeStddev, Value::measured(*spread / 1000));
    for (const auto& [label, name] : {std::pair{" median=", metric::wallTimeP50}, {" p95=", metric::wallTimeP95}}) {
        if (const auto time = numberAfter(line, label))
            metrics.set(name, Value::measured(*time / 1000));
        else if (contains(line, label))
            return std::nullopt;
    }
    return metrics;
}

class BenchmarkReader {
public:
    /// False for a line of results that cannot be read.
    bool read(std::string_view line)
    {
        const auto kind = kindOfBenchmarkLine(line);
        if (kind == BenchmarkLine::Phase)
            ++m_phases;
        if (kind == BenchmarkLine::Statistics)
            return readStatistics(line);
        if (contains(line, benchmarkClosingMarker))
            return readClosing(line);
        m_isInLiteRtResults |= kind == BenchmarkLine::Closing;
        return !m_isInLiteRtResults || readLiteRtResult(line);
    }

    Metrics metrics() const
    {
        auto metrics = m_closing;
        const auto difference = m_statistics[metric::wallTimeMean] - m_closing[metric::wallTimeMean];
        const double rounding = m_isInLiteRtResults ? 0.00501 : 1e-5 * m_closing[metric::wallTimeMean].orZero();
        const bool agree = difference && std::abs(*difference) <= rounding;
        // Statistics have more digits than LiteRT's results. Where the two disagree, the closing line holds.
        if (agree || (m_areStatisticsTimed && !difference)) {
            for (const auto& metric : m_statistics)
                metrics.set(metric);
        }
        return metrics;
    }

private:
    /// The warm-up prints the same line first.
    bool readStatistics(std::string_view line)
    {
        const bool isRow = !performanceOptionIn(line).empty();
        m_areStatisticsTimed = std::max(m_phases, ++m_statisticsLines) >= 2 || isRow;
        const auto statistics = statisticsIn(line);
        m_statistics = statistics.value_or(Metrics{});
        return statistics || m_phases == 1;
    }

    bool readClosing(std::string_view line)
    {
        const bool isOldest = contains(line, "Average inference");
        const auto* oldLabel = contains(line, "no stats:") ? "no stats:" : "Inference:";
        const auto mean = numberAfter(line, isOldest ? oldLabel : "Inference (avg):");
        if (!mean)
            return false;
        m_closing.set(metric::wallTimeMean, Value::measured(*mean / 1000));
        if (const auto load = numberAfter(line, "Init:"))
            m_closing.set(metric::loadTime, Value::measured(*load / 1000));
        if (const auto first = numberAfter(line, "First inference:"); first > 0)
            m_closing.set(metric::firstInferenceTime, Value::measured(*first / 1000));
        return true;
    }

    /// A figure counts only with its unit after it, which shows that it is whole. The deviation may have none.
    bool readLiteRtResult(std::string_view line)
    {
        for (const auto& [label, name] : {std::pair{"Model initialization:", metric::loadTime},
                                          {"Warmup (first):", metric::firstInferenceTime},
                                          {"Inference (avg):", metric::wallTimeMean},
                                          {"Inference (min):", metric::wallTimeMin},
                                          {"Inference (max):", metric::wallTimeMax},
                                          {"Inference (median):", metric::wallTimeP50},
                                          {"Inference (p95):", metric::wallTimeP95},
                                          {"Inference (std):", metric::wallTimeStddev}}) {
            const auto text = after(line, label);
            if (!text)
                continue;
            const auto time = numberAfter(*text, "");
            if (!time || (!contains(*text, " ms") && !contains(label, "std")))
                return false;
            // Without a warm-up, its first time is printed as zero.
            if (*time > 0 || !contains(label, "Warmup"))
                m_closing.set(name, Value::measured(*time));
            if (const auto count = numberAfter(*text, "("); count && contains(*text, " runs)"))
                m_closing.set(metric::samples, Value::measured(*count));
        }
        return true;
    }

    /// Of the latest line of statistics.
    Metrics m_statistics;
    Metrics m_closing;
    int m_phases = 0;
    int m_statisticsLines = 0;
    bool m_areStatisticsTimed = false;
    bool m_isInLiteRtResults = false;
};

/// A pasted log has no last line end, and nor has one that was cut off in a number. This keeps what is certain of such
/// a line: a closing mean that the statistics confirm, or all of the statistics but the last.
std::vector<std::string_view> certainLines(std::string_view text, std::vector<Problem>& notes, std::size_t firstLine)
{
    auto all = lines(text);
    const auto last = endsInOpenNumber(text) ? all.back() : "";
    if (const auto mean = after(last, "Inference (avg): "); mean && contains(text, fmt::format(" avg={} std=", *mean)))
        return all;
    if (kindOfBenchmarkLine(last) != BenchmarkLine::Statistics || !contains(last, " std="))
        return wholeLines(text, {benchmarkClosingMarker, "count=", "Inference ("}, notes, firstLine);
    all.back() = last.substr(0, last.rfind(' ') + 1);
    notes.push_back({"log-cut-off",
                     fmt::format("Line {} has no line end, so its last figure may have lost digits and was left out.",
                                 firstLine + all.size() - 1),
                     "If it is whole, add a line end."});
    return all;
}

} // namespace

bool looksLikeLiteRtBenchmark(std::string_view text)
{
    return contains(text, liteRtMarker) && contains(text, "Model initialization:");
}

bool looksLikeBenchmarkLog(std::string_view text)
{
    return contains(text, benchmarkClosingMarker) || contains(text, "Running benchmark for at least")
        || (contains(text, "STARTING!") && (contains(text, "Graph: [") || contains(text, "Loading model from: ")))
        || contains(text, "= Run Order =") || contains(text, performanceOptionsTitle) || looksLikeLiteRtBenchmark(text);
}

bool mayHoldBenchmarkLog(std::string_view piece)
{
    // A search stops at every character like its first, so each sign starts with one that counts and traces lack.
    return contains(piece, "mings in us:") || contains(piece, "Running benchmark for at least")
        || contains(piece, "STARTING!") || contains(piece, "= Run Order =") || contains(piece, "/ Different Perf")
        || contains(piece, liteRtMarker);
}

void foldBenchmarkLog(Run& run, std::string_view text, std::size_t firstLine)
{
    run.runtime.name = looksLikeLiteRtBenchmark(text) ? "LiteRT" : "TFLite";
    BenchmarkReader reader;
    BenchmarkDelegate delegate;
    auto number = firstLine;
    for (const auto line : certainLines(text, run.notes, firstLine)) {
        delegate.read(line);
        if (reportsBenchmarkFailure(line) && run.problems.empty())
            run.problems.push_back(failedAtLine("The benchmark", number, line));
        else if (!reader.read(line))
            noteDamagedLine(run.notes, number);
        ++number;
    }
    run.runtime.delegate = delegate.name();
    const bool delegateFailed =
        std::ranges::any_of(run.passes, [](const Pass& pass) { return pass.done["outcome"].text() == "failed"; });
    if (!run.problems.empty() || delegateFailed)
        return;
    for (const auto& metric : reader.metrics())
        run.given.set(metric);
    delegate.addFigures(run);
    const bool hasCounts = !run.passes.empty();
    if (!hasCounts)
        run.passes.push_back({.kind = PassKind::Log, .log = std::string(text.substr(0, 100'000))});
    foldOpProfile(run, text, firstLine);
    if (!run.passes.back().profile.nodes.empty())
        return;
    if (!delegate.isKnown() && !hasCounts && run.runtime.delegate.empty())
        run.runtime.delegate = unnamedDelegate;
    if (run.given[metric::wallTimeMean])
        return;
    if (const auto note = std::ranges::find(run.notes, std::string_view(finding::columnUnknown), &Problem::code);
        note != run.notes.end()) {
        run.problems.push_back(*note);
        run.notes.erase(note);
    } else {
        run.problems.push_back({"log-cut-off",
                                fmt::format("The log ends at line {} without a timed result.", number - 1),
                                "Let the benchmark finish, and save both its output streams."});
    }
}

} // namespace npuscope
