#include "core/figures/comparison_figures.h"

#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/prediction_tables.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

namespace npuscope {
namespace {

Cell comparedCell(std::string text, const Value& value, std::string tooltip = {})
{
    if (!value)
        return {.text = "—", .tooltip = value.reason()};
    return {std::move(text), *value, value.origin(),
            tooltip.empty() ? std::string(originName(value.origin())) : std::move(tooltip)};
}

Cell namedValueCell(MetricName metric, const Value& value)
{
    return comparedCell(formatValue({metric, definitionOf(metric).unit, value}), value);
}

Cell percentChangeCell(const Change& change)
{
    return comparedCell(briefPercent(change.percent()), change.percent());
}

Cell accuracyCell(const Experiment& experiment)
{
    if (!experiment.accuracy)
        return {.text = "—", .tooltip = "not recorded"};
    return {fmt::format("{:g}", *experiment.accuracy), experiment.accuracy, Origin::Entered,
            joined({experiment.accuracyName, "(entered)"}, " ")};
}

/// One column of the experiment log.
struct LogColumn {
    Column column;
    /// A column has one of these: a cell for any run, or one for a candidate, which stays blank for a baseline.
    std::function<Cell(const Result&)> ofRun;
    std::function<Cell(const Comparison&)> ofCandidate;
};

Cell headlineChangeCell(const Comparison& comparison)
{
    const auto percent = comparison.headline.percent();
    return comparedCell(briefPercent(percent), percent, describeDelta(comparison));
}

Cell verdictCell(const Comparison& comparison)
{
    std::string text(comparison.isOfOtherModel ? "another model" : verdictName(comparison.shownVerdict()));
    if (comparison.isOfPredictions())
        text.insert(0, "predicted: ");
    if (comparison.candidate->status == RunStatus::Failed)
        text = "failed";
    return {.text = text, .tooltip = joined({describeVerdict(comparison), joined(comparison.warnings, "\n")}, "\n")};
}

Cell cyclesCell(const Comparison& comparison)
{
    const auto& cycles = comparison.cycles;
    if (!cycles.interval)
        return {.text = "—", .tooltip = "They are judged where both runs counted them, on the same kind of NPU."};
    return {.text = fmt::format("{}, {}", briefPercent(cycles.percent()), verdictName(cycles.verdict())),
            .tooltip = describeCycles(comparison)};
}

LogColumn agreementColumn(Column column, std::string (*brief)(const OutputAgreement&))
{
    return {.column = std::move(column), .ofCandidate = [brief](const Comparison& each) {
                // A predicted variant has no outputs of its own, but was checked when it was made.
                if (const auto& variant = each.candidate->variant; each.candidate->isPredicted() && variant
                    && variant->originalRun == each.baseline->id && variant->areOutputsEqual)
                    return Cell{.text = *variant->areOutputsEqual ? "identical" : "differ",
                                .tooltip = variant->outputCheck};
                return Cell{.text = brief(each.agreement), .tooltip = describeAgreement(each.agreement)};
            }};
}

Column shownTimeColumn(const Results& runs)
{
    const auto areAll = [&](std::string_view name) {
        return !runs.empty()
            && std::ranges::all_of(runs, [&](const ResultPtr& run) { return shownTimeName(*run) == name; });
    };
    if (areAll("mean wall time"))
        return metricColumn(metric::wallTimeMean);
    if (areAll("predicted time"))
        return metricColumn(metric::predictedWallTime);
    return {"Time", "ms", "As the run is shown everywhere: its mean, predicted, NPU or frame time.", true};
}

std::vector<LogColumn> logColumns(const std::vector<Comparison>& comparisons, const Results& runs)
{
    const auto any = [&](auto holds) { return std::ranges::any_of(comparisons, holds); };
    const bool byMedian = any([](const Comparison& each) { return each.time.interval && isJudgedByAnotherTime(each); });
    std::vector<LogColumn> columns{
        {{"Run"},
         [&runs](const Result& run) {
             return Cell{.text = run.variant ? run.variant->model : runName(run, runs),
                         .tooltip = joined({run.name, run.target, run.started}, "\n")};
         }},
        {{"What changed", "", "What was changed."},
         [](const Result& run) {
             return textCell(joined({run.variant ? run.variant->label() : "", run.experiment.whatChanged}, "; "));
         }},
        {shownTimeColumn(runs),
         [](const Result& run) {
             return run.isPredicted() ? headlineCell(run) : namedValueCell(metric::time, shownTime(run));
         }},
        {{"Change", "", "Of the baseline's time.", true}, {}, headlineChangeCell},
        {{byMedian ? "Median, 95 % interval" : "95 % interval", "",
          "Of the change, from the spread between processes or stretches of frames, with room for drift."},
         {},
         [](const Comparison& each) { return Cell{.text = briefInterval(each.time), .tooltip = describeDelta(each)}; }},
        {{"Verdict", "", "Clear when the interval excludes zero."}, {}, verdictCell}};
    if (!comparisons.empty() && std::ranges::all_of(runs, &Result::isPredicted))
        std::erase_if(columns, [](const LogColumn& each) { return each.column.title.ends_with("interval"); });
    if (any([](const Comparison& each) { return each.cycles.interval.has_value(); }))
        columns.push_back(
            {{"NPU cycles", "", "Their change and its verdict. They vary far less than times do."}, {}, cyclesCell});
    columns.push_back({{"Accuracy", "", "As entered from your own evaluation.", true},
                       [](const Result& run) { return accuracyCell(run.experiment); }});
    if (!any([](const Comparison& each) { return each.agreement.inputs > 1; })) {
        columns.push_back(agreementColumn(
            {"Outputs", "", "Cosine similarity with the baseline's outputs for the same input."}, briefAgreement));
        return columns;
    }
    columns.push_back(agreementColumn(
        {"Cosine, worst / mean", "", "Similarity with the baseline's outputs, over all the inputs."}, briefCosines));
    columns.push_back(agreementColumn(
        {"SNR, worst / mean", "", "The baseline's outputs against the differences from them."}, briefSignalToNoise));
    columns.push_back(
        agreementColumn({"Same top-1", "", "The inputs for which each output's largest value is in the same place."},
                        briefTopAgreement));
    return columns;
}

/// `comparison` is null for a baseline.
Row logRow(const std::vector<LogColumn>& columns, const Result& run, const Comparison* comparison)
{
    Row row{.key = run.id};
    row.cells.reserve(columns.size());
    for (const auto& [column, ofRun, ofCandidate] : columns) {
        if (ofRun)
            row.cells.push_back(ofRun(run));
        else if (comparison)
            row.cells.push_back(ofCandidate(*comparison));
        else
            row.cells.push_back(textCell(column.title == "Verdict" ? "baseline" : ""));
    }
    return row;
}

} // namespace

Table comparisonTable(const std::vector<Comparison>& comparisons)
{
    const auto runs = comparedRuns(comparisons);
    const auto columns = logColumns(comparisons, runs);
    Table table;
    std::ranges::transform(columns, std::back_inserter(table.columns), &LogColumn::column);
    ResultPtr baseline;
    for (const auto& comparison : comparisons) {
        if (std::exchange(baseline, comparison.baseline) != comparison.baseline)
            table.rows.push_back(logRow(columns, *baseline, nullptr));
        table.rows.push_back(logRow(columns, *comparison.candidate, &comparison));
    }
    return table;
}

Table metricChangesTable(const Comparison& comparison)
{
    Table table{
        .columns = {{"Metric"}, {"Baseline", "", "", true}, {"Candidate", "", "", true}, {"Change", "", "", true}}};
    for (const auto& metric : comparison.metrics) {
        const auto definition = definitionOf(metric.name);
        const auto cellOf = [&](const Value& value) {
            return comparedCell(formatWithUnit({metric.name, metric.unit, value}), value);
        };
        table.rows.push_back({metric.name,
                              {{.text = definition.label, .tooltip = definition.meaning},
                               cellOf(metric.change.before),
                               cellOf(metric.change.after),
                               percentChangeCell(metric.change)}});
    }
    return table;
}

Table layerChangesTable(const Comparison& comparison)
{
    const auto measure = comparison.candidate ? sizeMetric(comparison.candidate->layers) : metric::time;
    const auto definition = definitionOf(measure);
    Table table{.columns = {{"Layer"},
                            {"Type"},
                            {"Baseline", definition.unit, "", true},
                            {"Candidate", definition.unit, "", true},
                            {"Delta", definition.unit, "What it adds to the model.", true},
                            {"Change", "", "Of the layer in the baseline.", true},
                            {"Status", "", "Layers are timed in one process, so their changes have no interval."}}};
    auto changes = comparison.layers;
    std::erase_if(changes, [](const LayerChange& change) { return !change.isLeaf; });
    std::ranges::stable_sort(changes, std::greater(),
                             [](const LayerChange& change) { return std::abs(change.effect()); });
    for (const auto& change : changes) {
        const auto& layer = comparison.layerOf(change);
        const auto& size = change.size;
        auto effect = size.delta();
        if (!change.before)
            effect = size.after;
        else if (!change.after)
            effect = size.before * -1;
        table.rows.push_back({change.after ? std::to_string(*change.after) : fmt::format("removed {}", *change.before),
                              {layerCell(layer), textCell(layer.type), namedValueCell(measure, size.before),
                               namedValueCell(measure, size.after),
                               comparedCell(formatSigned(effect.orZero(), definition.decimals), effect),
                               percentChangeCell(size), textCell(std::string(fateName(change.fate)))}});
    }
    return table;
}

} // namespace npuscope
