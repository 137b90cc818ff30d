#include "core/analysis/model/latency.h"

#include "core/accelerators/accelerator.h"
#include "core/analysis/statistics.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// Counts samples into bins. One stall of 50 ms would squeeze a 1 ms model's whole distribution into one bin, so the
/// range ends a little past the 95th percentile and the rest is counted as outliers.
class HistogramFiller {
public:
    HistogramFiller(LatencyShape& shape, const LatencyTally& tally, double p95)
        : m_shape(shape)
        , m_end(std::min(tally.slowest(), p95 + 1.5 * (p95 - tally.fastest())))
    {
        const double binCount = std::clamp(std::round(2 * std::sqrt(tally.count())), 5.0, 48.0);
        shape.histogramStart = tally.fastest();
        shape.binWidth = std::max(m_end - tally.fastest(), 1e-6) / binCount;
        shape.bins.assign(static_cast<std::size_t>(binCount), 0);
    }

    void add(double time, double count)
    {
        if (time > m_end) {
            m_shape.outliers += static_cast<std::size_t>(count);
            return;
        }
        const auto bin = static_cast<std::size_t>((time - m_shape.histogramStart) / m_shape.binWidth);
        m_shape.bins[std::min(m_shape.bins.size() - 1, bin)] += count;
    }

private:
    LatencyShape& m_shape;
    double m_end;
};

/// The times of a latency pass, in ms, that are no suspected failures; none for another pass.
std::vector<double> soundTimes(const Pass& pass, double shortestSoundTime)
{
    std::vector<double> times;
    if (pass.kind != PassKind::Latency)
        return times;
    times.reserve(pass.nanoseconds.size());
    for (const auto nanoseconds : pass.nanoseconds) {
        if (const double time = static_cast<double>(nanoseconds) / nanosecondsPerMillisecond; time >= shortestSoundTime)
            times.push_back(time);
    }
    return times;
}

LatencyTally soundTally(const Run& run, double shortestSoundTime)
{
    if (run.latency.fastest() >= shortestSoundTime)
        return run.latency;
    LatencyTally tally;
    for (const auto& pass : run.passes) {
        for (const double time : soundTimes(pass, shortestSoundTime))
            tally.add(time);
    }
    return tally;
}

void addExactDistribution(Result& result, const Run& run, const LatencyTally& tally, double shortestSoundTime)
{
    for (const auto& pass : run.passes) {
        if (auto own = soundTimes(pass, shortestSoundTime); !own.empty())
            result.latency.processMedians.push_back(median(std::move(own)));
    }
    auto times = millisecondsOf(run, PassKind::Latency);
    std::erase_if(times, [&](double time) { return time < shortestSoundTime; });
    const double p95 = quantile(times, 0.95);
    result.metrics.set(metric::wallTimeP50, Value::measured(quantile(times, 0.5)));
    result.metrics.set(metric::wallTimeP95, Value::measured(p95));
    HistogramFiller histogram(result.latency, tally, p95);
    for (const double time : times)
        histogram.add(time, 1);
}

void addTalliedDistribution(Result& result, const LatencyTally& tally)
{
    const double p95 = tally.quantile(0.95);
    result.metrics.set(metric::wallTimeP50, Value::measured(tally.quantile(0.5)));
    result.metrics.set(metric::wallTimeP95, Value::measured(p95));
    HistogramFiller histogram(result.latency, tally, p95);
    for (const auto [time, count] : tally.frequencies())
        histogram.add(time, count);
}

void addMedian(Result& result, const Run& run, MetricName metric, std::optional<double> Pass::*member, double least = 0)
{
    std::vector<double> times;
    for (const auto& pass : run.passes) {
        if (const auto& nanoseconds = pass.*member; pass.kind == PassKind::Latency && nanoseconds)
            times.push_back(*nanoseconds / nanosecondsPerMillisecond);
    }
    std::erase_if(times, [&](double time) { return time < least; });
    if (!times.empty())
        result.metrics.set(metric, Value::measured(median(times)));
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

std::vector<double> millisecondsOf(const Run& run, PassKind passKind)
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
    const double shortestSoundTime = recordOf(run).shortestSoundTime(run);
    addMedian(result, run, metric::loadTime, &Pass::loadNanoseconds);
    addMedian(result, run, metric::firstInferenceTime, &Pass::firstNanoseconds, shortestSoundTime);
    const auto tally = soundTally(run, shortestSoundTime);
    if (tally.count() == 0)
        return;
    result.latency.pace = meanPace(run);
    result.latency.series = tally.extremes();
    auto& metrics = result.metrics;
    metrics.set(metric::samples, Value::measured(static_cast<double>(tally.count())));
    metrics.set(metric::wallTimeMean, Value::measured(tally.mean()));
    metrics.set(metric::wallTimeStddev,
                tally.count() > 1 ? Value::measured(tally.standardDeviation())
                                  : Value::unavailable("it takes two samples"));
    metrics.set(metric::wallTimeMin, Value::measured(tally.fastest()));
    metrics.set(metric::wallTimeMax, Value::measured(tally.slowest()));

    // A live run is analysed many times a second, which must cost no more in its last minute than in its first.
    constexpr std::size_t mostSamplesSortedLive = 5000;
    if (result.status == RunStatus::Running && tally.count() > mostSamplesSortedLive)
        addTalliedDistribution(result, tally);
    else
        addExactDistribution(result, run, tally, shortestSoundTime);
}

} // namespace npuscope
