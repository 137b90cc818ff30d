#include "core/figures/latency_figures.h"

#include "core/analysis/model/headline.h"
#include "core/figures/bar_limits.h"
#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <algorithm>
#include <fmt/format.h>

namespace npuscope {
namespace {

std::optional<Figure> withoutSamples(const ResultPtr& result, const std::string& title)
{
    if (result && !result->latency.series.empty())
        return std::nullopt;
    std::string advice = "Click a model to measure it.";
    if (result && result->status == RunStatus::Running)
        advice = "Waiting for the first sample…";
    else if (result && result->status == RunStatus::Failed)
        advice = result->findings.at(0).message;
    else if (result && !result->isOfModel())
        advice = "This run is not of a model. The Frame, Pipeline and System views show it.";
    else if (result && result->source != RunSource::Board)
        advice = "This result has no single samples. Measure the model on a board to see them.";
    else if (result)
        advice = "There are no samples: " + result->metrics[metric::samples].reason() + ".";
    return Figure{.title = title, .chart = NoChart{advice}};
}

std::vector<Marker> percentileMarkers(const Result& result)
{
    std::vector<Marker> markers;
    for (const std::string percentile : {"p50", "p95"}) {
        if (const auto& time = result.metrics["wall_time_" + percentile])
            markers.push_back({*time, percentile});
    }
    return markers;
}

std::string timeOrWhyNone(const Result& result)
{
    const auto& time = result.headlineTime();
    if (time)
        return briefHeadline(result);
    return result.status == RunStatus::Failed ? "no result" : time.reason();
}

std::string describeHeadlines(const Results& results)
{
    const auto predicted = std::ranges::count_if(results, &Result::isPredicted);
    if (predicted == 0)
        return "Mean time per inference";
    const auto timed = std::ranges::count_if(
        results, [](const ResultPtr& result) { return static_cast<bool>(result->headlineTime()); });
    return predicted == timed ? "Predicted time per inference" : "Mean time per inference; for estimates, as predicted";
}

/// `rows` has one for each result. Returns what became of the others, if there are any.
std::string keepSlowestModels(std::vector<BarRow>& rows, const Results& results)
{
    std::vector<double> times;
    times.reserve(results.size());
    for (const auto& result : results)
        times.push_back(result->headlineTime() ? *result->headlineTime() : -1);
    const auto others = keepHighestRows(rows, times);
    if (others.empty())
        return {};
    std::vector<double> known;
    for (const auto index : others) {
        if (times[index] >= 0)
            known.push_back(times[index]);
    }
    const auto untimed = others.size() - known.size();
    return fmt::format(
        ". The {} slowest; not drawn: {}.", rows.size(),
        joined({known.empty() ? "" : fmt::format("{} at {} ms", known.size(), describeRange(known, formatBrief)),
                untimed == 0 ? "" : fmt::format("{} without a time", untimed)},
               ", and "));
}

} // namespace

Figure modelsFigure(const Results& all)
{
    const auto results = modelResults(all);
    BarChart chart{.axisTitle = "ms per inference"};
    ResultPtr slowest;
    for (const auto& result : results) {
        const auto& time = result->headlineTime();
        chart.rows.push_back({.label = rowLabel(*result, results),
                              .key = result->id,
                              .segments = timeSegments(result->metrics, result->headlineMetric(), result->placement),
                              .endLabel = timeOrWhyNone(*result)});
        if (time && (!slowest || *time > *slowest->headlineTime()))
            slowest = result;
    }
    if (!slowest)
        return {.title = "Time per inference",
                .chart =
                    NoChart{"No model has a time yet. Measure one, or state the clock of a log that has only cycles."}};
    const auto remark = keepSlowestModels(chart.rows, results);
    auto legend = legendFor(chart.rows, timeLabels());
    return {.title =
                fmt::format(fmt::runtime(results.size() == 1 ? "{} takes {}" : "{} is the slowest, at {}"),
                            slowest->name, briefHeadline(*slowest) + (slowest->isPredicted() ? " as predicted" : "")),
            .subtitle = describeHeadlines(results) + remark,
            .legend = std::move(legend),
            .chart = std::move(chart),
            .footer = footerFor(results)};
}

Figure samplesFigure(const ResultPtr& result)
{
    if (auto empty = withoutSamples(result, "Samples"))
        return std::move(*empty);
    const auto count = static_cast<std::size_t>(result->metrics[metric::samples].orZero());
    const bool isReduced = result->latency.series.size() < count;
    return {
        .title = fmt::format("{}: median {}", result->name, briefTime(result->metrics[metric::wallTimeP50])),
        .subtitle = formatCounted(count, "run") + (isReduced ? ", fastest and slowest of each stretch" : " in order"),
        .chart =
            LineChart{result->latency.series, meaningOf(result->placement), "run", "ms", percentileMarkers(*result)},
        .footer = footerFor({result})};
}

Figure histogramFigure(const ResultPtr& result)
{
    if (auto empty = withoutSamples(result, "Distribution"))
        return std::move(*empty);
    const auto& shape = result->latency;
    const auto slowest = briefTime(result->metrics[metric::wallTimeMax]);
    return {.title = fmt::format("95 % of runs within {}", briefTime(result->metrics[metric::wallTimeP95])),
            .subtitle = result->name
                + (shape.outliers == 0 ? "" : fmt::format("; {} off the scale, up to {}", shape.outliers, slowest)),
            .chart = Histogram{shape.histogramStart, shape.binWidth, shape.bins, meaningOf(result->placement), "ms",
                               "runs", percentileMarkers(*result)},
            .footer = footerFor({result})};
}

} // namespace npuscope
