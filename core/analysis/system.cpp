#include "core/analysis/system.h"

#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <bit>
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace npuscope {
namespace {

using Kind = SystemSeries::Kind;

double meanOf(std::span<const Point> points)
{
    const auto sum =
        std::accumulate(points.begin(), points.end(), 0.0, [](double total, Point point) { return total + point.y; });
    return sum / static_cast<double>(points.size());
}

/// At most `mostPoints` of each series, evenly spread, and its last.
std::vector<SystemSeries> thinned(const std::vector<SystemSeries>& all, std::size_t mostPoints)
{
    std::vector<SystemSeries> result;
    for (const auto& [kind, name, points, loadMetric] : all) {
        auto& kept = result.emplace_back(SystemSeries{kind, name, {}, loadMetric}).points;
        // A power of two keeps the same points from one snapshot to the next, so that a chart does not flicker.
        const auto stride = std::bit_ceil(points.size() / mostPoints + 1);
        for (std::size_t index = 0; index + 1 < points.size(); index += stride)
            kept.push_back(points[index]);
        kept.push_back(points.back());
    }
    return result;
}

SystemTrack trackOf(const SystemSeries& series)
{
    constexpr std::size_t mostPoints = 300;
    const auto [lowest, highest] = std::ranges::minmax(series.points, {}, &Point::y);
    SystemTrack track{{series.kind, series.name, {}, series.loadMetric}, meanOf(series.points), lowest.y, highest.y};
    const std::span points(series.points);
    const auto length = (points.size() + mostPoints - 1) / mostPoints;
    for (std::size_t first = 0; first < points.size(); first += length) {
        const auto stretch = points.subspan(first, std::min(length, points.size() - first));
        track.series.points.push_back({stretch.back().x, meanOf(stretch)});
    }
    return track;
}

/// Most of a short run goes to starting processes and loading, which would hide a saturated accelerator.
Value meanWhileWorking(const SystemSeries& series, const Run& run)
{
    auto points = series.points;
    if (run.source == RunSource::Board)
        std::erase_if(points,
                      [&](Point point) { return !std::ranges::binary_search(run.system.inferringAt, point.x); });
    return points.empty() ? Value::unavailable("the inferences ended too soon to be sampled; measure for some seconds")
                          : Value::measured(meanOf(points));
}

void addSystemMetrics(Metrics& metrics, const std::vector<SystemSeries>& all, const Run& run)
{
    const auto keepHighest = [&](MetricName name, const Value& value) {
        if (!metrics[name] || value.orZero() > *metrics[name])
            metrics.set(name, value);
    };
    for (const auto& series : all) {
        const auto& [kind, name, points, loadMetric] = series;
        if (kind == Kind::Temperature)
            keepHighest(metric::temperatureMax, Value::measured(std::ranges::max(points, {}, &Point::y).y));
        else if (kind == Kind::Bandwidth)
            metrics.set(metric::systemDdrBandwidth,
                        meanWhileWorking(series, run) + metrics[metric::systemDdrBandwidth].orZero());
        else if (!loadMetric.empty())
            keepHighest(loadMetric, meanWhileWorking(series, run));
        else if (kind == Kind::Load && (name == "Arm" || name == "CPU"))
            metrics.set(metric::cpuLoad, meanWhileWorking(series, run));
    }
}

void warnOfClocks(Result& result, const std::vector<SystemSeries>& all, const Run& run)
{
    // A governor may take a moment to raise the clock once the load begins.
    constexpr double settlingSeconds = 0.25;
    constexpr double tolerance = 0.1;
    std::vector<std::string> changes;
    for (const auto& [kind, name, points, loadMetric] : all) {
        const auto settled = std::ranges::find_if(points, [](Point point) { return point.x >= settlingSeconds; });
        if (kind != Kind::Clock || settled == points.end())
            continue;
        const auto [lowest, highest] = std::ranges::minmax_element(settled, points.end(), {}, &Point::y);
        if (lowest->y < (1 - tolerance) * highest->y)
            changes.push_back(fmt::format("the {} clock moved between {} and {}", name,
                                          formatFrequency(lowest->y * 1e6), formatFrequency(highest->y * 1e6)));
    }
    if (const auto& before = run.board.npuClockHz;
        run.finalClockHz && before && !before.restsOnAssumedClock() && *before != run.finalClockHz)
        changes.push_back(fmt::format("the accelerator's clock went from {} to {}", formatFrequency(*before),
                                      formatFrequency(*run.finalClockHz)));
    if (!changes.empty())
        result.findings.push_back({finding::clockChanged, Severity::Warning,
                                   "During the run, " + joined(changes, " and ")
                                       + ". Let the board cool, choose the performance governor, and measure again."});
}

/// What the processors did during the latency passes, less what the passes did themselves.
void warnOfOtherWork(Result& result, const Run& run)
{
    constexpr double ticksPerSecond = 100;
    constexpr double shortestSeconds = 0.5;
    const double cores = std::max(1, run.board.cores);
    double seconds = 0;
    double othersSeconds = 0;
    for (const auto& pass : run.passes) {
        const auto lines = pass.done["proc_stat"].texts();
        const auto before = lines.size() == 2 ? readProcessorTicks(lines[0]) : std::nullopt;
        const auto after = before ? readProcessorTicks(lines[1]) : std::nullopt;
        if (pass.kind != PassKind::Latency || !after)
            continue;
        seconds += (after->all - before->all) / ticksPerSecond / cores;
        othersSeconds += (after->busy - before->busy) / ticksPerSecond - pass.done["own_seconds"].number().value_or(0);
    }
    if (seconds >= shortestSeconds && othersSeconds / seconds > std::max(0.5, cores / 4))
        result.findings.push_back({finding::boardBusy, Severity::Warning,
                                   fmt::format("Other programs kept {} of {} busy during the run, which may have "
                                               "slowed it. Close them and measure again.",
                                               formatNumber(othersSeconds / seconds, 1),
                                               formatCounted(static_cast<std::size_t>(cores), "core"))});
}

} // namespace

void addSystem(Result& result, const Run& run)
{
    // A live run is analysed many times a second, so it gets no more points than its first minute has.
    constexpr std::size_t mostPointsLive = 600;
    const auto all =
        result.status == RunStatus::Running ? thinned(run.system.series, mostPointsLive) : run.system.series;
    for (const auto& series : all)
        result.system.push_back(trackOf(series));
    addSystemMetrics(result.metrics, all, run);
    if (run.source != RunSource::Board)
        return;
    warnOfClocks(result, all, run);
    warnOfOtherWork(result, run);
    if (run.board.npuContention && result.placement == Placement::Npu)
        result.findings.push_back(findingOf(*run.board.npuContention, Severity::Warning));
}

} // namespace npuscope
