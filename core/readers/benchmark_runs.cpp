#include "core/readers/benchmark_lines.h"
#include "core/readers/tool_output.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <algorithm>
#include <map>

/// Where one run of a benchmark ends and the next begins. People cut, filter and paste these logs, so any line may be
/// a run's first.
namespace npuscope {
namespace {

/// How often the run in hand has printed each kind of line.
class BenchmarkProgress {
public:
    void add(BenchmarkLine kind) { ++m_counts[kind]; }
    bool hasEnded() const { return count(BenchmarkLine::Closing) + count(BenchmarkLine::Profile) > 0; }

    /// Whether such a line can only be another run's. Warm-up and timing each print a phase and its statistics.
    bool isOverAt(BenchmarkLine kind) const
    {
        const bool hasTimed = hasEnded() || count(BenchmarkLine::Phase) + count(BenchmarkLine::Statistics) > 0;
        switch (kind) {
        case BenchmarkLine::Banner:
            return hasTimed || count(kind) > 0;
        case BenchmarkLine::Model:
            return hasEnded() || (hasTimed && count(kind) > 0);
        case BenchmarkLine::Phase:
        case BenchmarkLine::Statistics:
            return hasEnded() || count(kind) == 2;
        case BenchmarkLine::Closing:
            return hasEnded();
        case BenchmarkLine::Profile:
            return count(kind) > 0;
        case BenchmarkLine::Other:
        case BenchmarkLine::SetUp:
            break;
        }
        return false;
    }

private:
    int count(BenchmarkLine kind) const { return m_counts.contains(kind) ? m_counts.at(kind) : 0; }

    std::map<BenchmarkLine, int> m_counts;
};

/// The number of the first line of each run but the first. Each row of a summary of options counts as a run.
std::vector<std::size_t> benchmarkStarts(std::string_view text)
{
    std::vector<std::size_t> starts;
    BenchmarkProgress progress;
    // Set-up after a result is the next run's only if one follows without a banner. It may be standard error.
    std::size_t setUpLine = 0;
    std::size_t number = 0;
    for (const auto line : lines(text)) {
        ++number;
        const bool isRow = !performanceOptionIn(line).empty();
        const auto kind = isRow ? BenchmarkLine::Closing : kindOfBenchmarkLine(line);
        if (kind == BenchmarkLine::SetUp && progress.hasEnded() && setUpLine == 0)
            setUpLine = number;
        if ((isRow && number > 1) || progress.isOverAt(kind)) {
            starts.push_back(setUpLine == 0 || isRow || kind == BenchmarkLine::Banner ? number : setUpLine);
            progress = {};
            setUpLine = 0;
        }
        progress.add(kind);
    }
    return starts;
}

enum BenchmarkSetting : std::size_t { optionSetting, threadsSetting, delegateSetting, settingCount };

void describeBenchmarkRun(LoggedRun& run)
{
    run.setUp.assign(settingCount, "");
    const auto all = lines(run.text);
    if (!all.empty())
        run.setUp[optionSetting] = performanceOptionIn(all[0]);
    for (const auto line : all) {
        if (const auto path = benchmarkedPath(line); path && run.model.empty())
            run.model = modelNameIn(*path);
        if (const auto threads = benchmarkThreads(line); threads >= 1 && threads < 1e6)
            run.setUp[threadsSetting] = formatCounted(static_cast<std::size_t>(*threads), "thread");
    }
    run.setUp[delegateSetting] = benchmarkedDelegate(run.text);
}

/// "count=50 first=…" of the run's last such line.
std::string lastStatisticsOf(const LoggedRun& run)
{
    std::string_view last;
    for (const auto line : lines(run.text)) {
        if (kindOfBenchmarkLine(line) == BenchmarkLine::Statistics)
            last = trimmed(line.substr(line.find("count=")));
    }
    return std::string(last);
}

bool holdsBenchmarkRun(const LoggedRun& run)
{
    return std::ranges::any_of(lines(run.text), [](std::string_view line) {
        return kindOfBenchmarkLine(line) != BenchmarkLine::Other || contains(line, "= Run Order =");
    });
}

/// The summary repeats the runs that are logged in full before it. Those are kept, under the summary's words.
std::vector<LoggedRun> withoutRepeatedRows(std::vector<LoggedRun> parts)
{
    std::vector<LoggedRun> runs;
    std::map<std::string, std::size_t> byStatistics;
    for (auto& part : parts) {
        const auto statistics = lastStatisticsOf(part);
        const bool isRow = !part.setUp[optionSetting].empty();
        if (const auto full = byStatistics.find(statistics); isRow && full != byStatistics.end()) {
            runs[full->second].setUp = part.setUp;
        } else if (isRow) {
            runs.push_back(std::move(part));
        } else if (parts.size() == 1 || holdsBenchmarkRun(part)) {
            if (!statistics.empty())
                byStatistics[statistics] = runs.size();
            runs.push_back(std::move(part));
        }
    }
    return runs;
}

} // namespace

std::vector<LoggedRun> splitBenchmarkLog(std::string_view text)
{
    auto runs = cutBeforeLines(text, benchmarkStarts(text));
    std::ranges::for_each(runs, describeBenchmarkRun);
    return withoutRepeatedRows(std::move(runs));
}

} // namespace npuscope
