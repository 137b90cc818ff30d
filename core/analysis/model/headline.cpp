#include "core/analysis/model/headline.h"

#include "core/run/metric_definitions.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {

std::string_view headlineKind(const Result& result)
{
    if (result.isPredicted())
        return "predicted";
    return result.headlineMetric() == std::string_view(metric::npuTime) ? "NPU alone" : "mean";
}

bool isHeadlineFloor(const Result& result)
{
    return result.isPredicted() && !result.metrics[metric::predictedWallTimeHigh];
}

std::string briefHeadline(const Result& result)
{
    return (isHeadlineFloor(result) ? "≥ " : "") + briefTime(result.headlineTime());
}

std::string_view headlineOriginName(const Result& result)
{
    return result.isPredicted() ? "predicted" : originName(result.origin());
}

MetricName npuPartName(const Metrics& metrics)
{
    return metrics[metric::predictedNpuTime] ? metric::predictedNpuTime : metric::npuTime;
}

MetricName hostPartName(const Metrics& metrics)
{
    return metrics[metric::predictedHostTime] ? metric::predictedHostTime : metric::hostOverhead;
}

void setTimeAlone(Metrics& metrics, const ResultPtr& alone)
{
    if (!alone) {
        metrics.set(metric::benchTime, Value::unavailable("the model has not been measured alone"));
    } else if (alone->isPredicted()) {
        metrics.set(metric::benchTime, alone->metrics[metric::npuTime]);
        metrics.set(metric::predictedWallTime, alone->headlineTime());
    } else {
        metrics.set(metric::benchTime, alone->headlineTime());
    }
}

const Value& timeAlone(const Metrics& metrics)
{
    return metrics[metrics[metric::predictedWallTime] ? metric::predictedWallTime : metric::benchTime];
}

Value timeOfShare(const Result& result, const Value& share)
{
    const auto& headline = result.headlineTime();
    const auto& onNpu = result.metrics[npuPartName(result.metrics)];
    const bool areOfNpuAlone = std::ranges::all_of(
        result.layers, [](const Layer& layer) { return layer.parent != 0 || layer.metrics[metric::opCycles]; });
    return share / 100 * (areOfNpuAlone && onNpu && *onNpu < headline.orZero() ? onNpu : headline);
}

std::string describeLayerTimes(const Result& result)
{
    constexpr double negligibleShare = 0.005;
    if (result.layers.empty() || !result.headlineTime())
        return {};
    const auto& whole = result.layers.front().metrics[metric::time];
    const auto headline = fmt::format("{} {}", headlineKind(result), briefHeadline(result));
    if (result.isPredicted())
        return fmt::format("{}'s own {}, not the {}", result.estimatorName, briefTime(whole), headline);
    const auto& cost = result.metrics[metric::observationCost];
    if ((cost / result.headlineTime()).orZero() >= negligibleShare)
        return fmt::format("{}; observing{} cost {} more, which is {}", headline,
                           result.finding(finding::nodesWithoutXnnpack) ? " with XNNPACK off" : "", briefTime(cost),
                           result.observedLayers.empty() ? "included here" : "left out");
    return headlineKind(result) == "mean" ? headline : "";
}

std::string describeLimit(const Result& result, Limit limit)
{
    if (limit != Limit::Ddr || result.source != RunSource::Estimate || result.estimatorName.empty())
        return limitName(limit);
    return limitName(limit) + " by " + result.estimatorName + " alone";
}

} // namespace npuscope
