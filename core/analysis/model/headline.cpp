#include "core/analysis/model/headline.h"

#include "core/run/metric_definitions.h"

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

Value timeOfShare(const Result& result, const Value& share)
{
    const auto& headline = result.headlineTime();
    const auto& onNpu = result.metrics[npuPartName(result.metrics)];
    const bool areOfNpuAlone = !result.layers.empty() && result.layers.front().metrics[metric::opCycles]
        && !result.metrics[metric::nodePassTime];
    return share / 100 * (areOfNpuAlone && onNpu && *onNpu < headline.orZero() ? onNpu : headline);
}

std::string describeLimit(const Result& result, Limit limit)
{
    if (limit != Limit::Ddr || result.source != RunSource::Estimate || result.estimatorName.empty())
        return limitName(limit);
    return limitName(limit) + " by " + result.estimatorName + " alone";
}

} // namespace npuscope
