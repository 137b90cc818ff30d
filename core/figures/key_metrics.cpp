#include "core/figures/key_metrics.h"

#include <algorithm>

namespace npuscope {
namespace {

constexpr std::size_t mostKeyMetrics = 12;

std::vector<MetricName> namesByImportance(const Result& result)
{
    // The compiler's own time and rate would not fit the predicted time beside them.
    if (result.isPredicted())
        return {metric::predictedWallTime, metric::predictedNpuTime, metric::predictedHostTime, metric::totalCycles,
                metric::macCount,          metric::macUtilization,   metric::axi0ReadBytes,     metric::axi1ReadBytes,
                metric::axiReadRatio,      metric::sramUsage,        metric::modelWeightMemory, metric::cpuOperators,
                metric::npuOperators,      metric::arenaSize,        metric::modelSize};
    return {metric::fps,
            metric::frameTime,
            metric::frameTimeP50,
            metric::frameTimeP95,
            metric::frames,
            metric::endToEndLatency,
            metric::modelTime,
            metric::modelShare,
            metric::wallTimeMean,
            metric::wallTimeP50,
            metric::wallTimeP95,
            metric::samples,
            metric::inferencesPerSecond,
            metric::npuTime,
            metric::hostOverhead,
            metric::copyInTime,
            metric::copyOutTime,
            metric::systemDdrBytes,
            metric::publishedTime,
            metric::npuTotalCycles,
            metric::networkCycles,
            metric::macUtilization,
            metric::axi0ReadBytes,
            metric::axi1ReadBytes,
            metric::axiReadRatio,
            metric::npuBusyShare,
            metric::macCount,
            metric::sramUsage,
            metric::loadTime,
            metric::firstInferenceTime,
            metric::modelSize};
}

} // namespace

std::vector<Metric> keyMetrics(const Result& result)
{
    const auto names = namesByImportance(result);
    std::vector<Metric> metrics;
    std::ranges::copy_if(result.metrics, std::back_inserter(metrics),
                         [](const Metric& metric) { return static_cast<bool>(metric.value); });
    std::ranges::stable_sort(metrics, {}, [&](const Metric& metric) {
        return std::ranges::find_if(names, [&](MetricName name) { return std::string_view(name) == metric.name; })
            - names.begin();
    });
    metrics.resize(std::min(metrics.size(), mostKeyMetrics));
    return metrics;
}

} // namespace npuscope
