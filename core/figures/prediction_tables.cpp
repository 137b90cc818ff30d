#include "core/figures/prediction_tables.h"

#include "core/analysis/model/headline.h"
#include "core/figures/comparison_captions.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

std::string describeCheck(const PredictionCheck& check)
{
    return fmt::format("{} was predicted at {}{} and took {} on {} ({})", check.measured->name,
                       check.isFloor() ? "no less than " : "", briefTime(check.predictedTime()),
                       briefTime(check.measuredTime()), check.measured->target, briefPercent(check.error()));
}

} // namespace

std::string describePredictionChecks(const std::vector<PredictionCheck>& checks)
{
    if (checks.empty())
        return {};
    if (checks.size() == 1)
        return describeCheck(checks.front()) + ".";
    const auto farthest = std::ranges::max(checks, {}, [](const PredictionCheck& check) {
        return std::pair(!check.isFloor(), std::abs(check.error().orZero()));
    });
    const auto mean = meanPredictionError(checks);
    return fmt::format("{} of {} measured times lie within their predicted range{}. The farthest: {}.",
                       std::ranges::count_if(checks, &PredictionCheck::isInRange), checks.size(),
                       mean ? ", and the predictions were " + briefShare(mean) + " off on average" : "",
                       describeCheck(farthest));
}

Table predictionChecksTable(const std::vector<PredictionCheck>& checks)
{
    Table table{.columns = {{"Model"},
                            {"Board"},
                            metricColumn(metric::predictedWallTime),
                            {"Range", "ms", "The prediction's low and high.", true},
                            {"Measured mean", "ms", "", true},
                            {"Error", "", "How far the prediction lies above the measurement.", true}}};
    table.rows.reserve(checks.size());
    for (const auto& check : checks) {
        const auto error = check.error();
        table.rows.push_back({check.measured->id,
                              {textCell(check.measured->name),
                               textCell(check.measured->target),
                               metricCell(check.predicted->metrics, metric::predictedWallTime),
                               predictedRangeCell(check.predicted->metrics),
                               metricCell(check.measured->metrics, metric::wallTimeMean),
                               {briefPercent(error), error.orZero(), error.origin()}}});
    }
    return table;
}

Cell headlineCell(const Result& result)
{
    auto cell = metricCell(result.metrics, result.headlineMetric());
    if (isHeadlineFloor(result))
        cell.text.insert(0, "≥ ");
    return cell;
}

Cell predictedRangeCell(const Metrics& metrics)
{
    auto cell = metricCell(metrics, metric::predictedWallTimeLow);
    const auto& low = metrics[metric::predictedWallTimeLow];
    const auto& high = metrics[metric::predictedWallTimeHigh];
    if (!low)
        return cell;
    cell.text = high ? formatBrief(*low) + " to " + formatBrief(*high) : "a floor";
    cell.tooltip = high ? "Every published board time that the prediction was held against lies within such a range."
                        : "The prediction is a floor, so it has no high.";
    return cell;
}

} // namespace npuscope
