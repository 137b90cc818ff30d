#include "core/analysis/latency.h"

#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

std::vector<Point> reduceToExtremes(const std::vector<double>& times)
{
    constexpr std::size_t mostStretches = 400;
    const auto length = static_cast<std::ptrdiff_t>((times.size() + mostStretches - 1) / mostStretches);
    std::vector<Point> points;
    for (auto first = times.begin(); first != times.end();) {
        const auto last = first + std::min(length, times.end() - first);
        const auto [fastest, slowest] = std::minmax_element(first, last);
        const auto add = [&](auto sample) {
            points.push_back({static_cast<double>(sample - times.begin() + 1), *sample});
        };
        add(std::min(fastest, slowest));
        if (fastest != slowest)
            add(std::max(fastest, slowest));
        first = last;
    }
    return points;
}

/// One stall of 50 ms would squeeze a 1 ms model's whole distribution into one bin, so the range ends a little past
/// the 95th percentile and the rest is counted as outliers.
void fillHistogram(LatencyShape& shape, const std::vector<double>& times, double fastest, double p95, double slowest)
{
    const double end = std::min(slowest, p95 + 1.5 * (p95 - fastest));
    const double count = std::clamp(std::round(2 * std::sqrt(times.size())), 5.0, 48.0);
    shape.histogramStart = fastest;
    shape.binWidth = std::max(end - fastest, 1e-6) / count;
    shape.bins.assign(static_cast<std::size_t>(count), 0);
    for (const double time : times) {
        if (time > end)
            ++shape.outliers;
        else
            ++shape.bins[std::min(shape.bins.size() - 1, static_cast<std::size_t>((time - fastest) / shape.binWidth))];
    }
}

void addMedian(Result& result, const Run& run, const char* metric, std::optional<double> Pass::*member)
{
    std::vector<double> times;
    for (const auto& pass : run.passes) {
        if (const auto& nanoseconds = pass.*member; pass.kind == "latency" && nanoseconds)
            times.push_back(*nanoseconds / nanosecondsPerMillisecond);
    }
    if (!times.empty())
        result.metrics.set(metric, median(times));
}

std::optional<CorePace> meanPace(const Run& run)
{
    std::vector<double> serial;
    std::vector<double> parallel;
    for (const auto& pass : run.passes) {
        for (const auto& pace : pass.paces) {
            if (pace.serial > 0 && pace.parallel > 0) {
                serial.push_back(pace.serial);
                parallel.push_back(pace.parallel);
            }
        }
    }
    return serial.empty() ? std::nullopt : std::optional(CorePace{mean(serial), mean(parallel)});
}

} // namespace

std::vector<double> millisecondsOf(const Run& run, std::string_view passKind)
{
    std::vector<double> times;
    for (const auto& pass : run.passes) {
        if (pass.kind != passKind)
            continue;
        for (const auto nanoseconds : pass.nanoseconds)
            times.push_back(static_cast<double>(nanoseconds) / nanosecondsPerMillisecond);
    }
    return times;
}

void addLatency(Result& result, const Run& run)
{
    addMedian(result, run, "load_time", &Pass::loadNanoseconds);
    addMedian(result, run, "first_inference_time", &Pass::firstNanoseconds);
    auto times = millisecondsOf(run, "latency");
    if (times.empty())
        return;

    for (const auto& pass : run.passes) {
        if (pass.kind == "latency" && !pass.nanoseconds.empty())
            result.latency.processMedians.push_back(median({pass.nanoseconds.begin(), pass.nanoseconds.end()})
                                                    / nanosecondsPerMillisecond);
    }
    result.latency.pace = meanPace(run);
    result.latency.series = reduceToExtremes(times);
    const auto [fastest, slowest] = std::ranges::minmax(times);
    auto& metrics = result.metrics;
    metrics.set("samples", static_cast<double>(times.size()));
    metrics.set("wall_time_mean", mean(times));
    metrics.set("wall_time_stddev",
                times.size() > 1 ? Value(standardDeviation(times)) : Value::unavailable("it takes two samples"));
    metrics.set("wall_time_min", fastest);
    metrics.set("wall_time_max", slowest);
    metrics.set("wall_time_p50", quantile(times, 0.5));
    metrics.set("wall_time_p95", quantile(times, 0.95));
    fillHistogram(result.latency, times, fastest, *metrics["wall_time_p95"], slowest);
}

} // namespace npuscope
