#include "core/figures/comparison_figures.h"

#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
#include "core/figures/comparison_captions.h"
#include "core/run/metric_definitions.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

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

/// The cells that compare stay blank, as they do for a baseline.
Row logRow(const Result& result, const Results& among)
{
    auto name = textCell(runName(result, among));
    name.tooltip = joined({result.name, result.target, result.started}, "\n");
    return {result.id,
            {name, textCell(result.experiment.whatChanged), namedValueCell(metric::time, comparedTime(result)), Cell{},
             Cell{}, textCell("baseline"), accuracyCell(result.experiment), Cell{}}};
}

Row candidateLogRow(const Comparison& comparison, const Results& among)
{
    enum { ChangeColumn = 3, IntervalColumn, VerdictColumn, AgreementColumn = 7 };
    const auto& time = comparison.time;
    auto row = logRow(*comparison.candidate, among);
    row.cells[ChangeColumn] = comparedCell(briefPercent(time.percent()), time.percent(), describeDelta(comparison));
    row.cells[IntervalColumn] = {.text = briefInterval(time), .tooltip = describeDelta(comparison)};
    row.cells[VerdictColumn] = {
        .text = std::string(comparison.candidate->status == RunStatus::Failed ? "failed" : verdictName(time.verdict())),
        .tooltip = joined({describeVerdict(comparison), joined(comparison.warnings, "\n")}, "\n")};
    row.cells[AgreementColumn] = {.text = briefAgreement(comparison.agreement),
                                  .tooltip = describeAgreement(comparison.agreement)};
    return row;
}

} // namespace

Table comparisonTable(const std::vector<Comparison>& comparisons)
{
    Table table{
        .columns = {
            {"Run"},
            {"Lever", "", "What was changed."},
            {"Time", "ms", "The mean of the processes' median times; without processes, the mean, NPU or frame time.",
             true},
            {"Change", "", "Of the baseline's time.", true},
            {"95 % interval", "", "From the spread between processes or stretches of frames, with room for drift."},
            {"Verdict", "", "Clear when the interval excludes zero."},
            {"Accuracy", "", "As entered from your own evaluation.", true},
            {"Outputs", "", "Cosine similarity with the baseline's outputs for the same input."}}};
    const auto runs = comparedRuns(comparisons);
    ResultPtr baseline;
    for (const auto& comparison : comparisons) {
        if (std::exchange(baseline, comparison.baseline) != comparison.baseline)
            table.rows.push_back(logRow(*baseline, runs));
        table.rows.push_back(candidateLogRow(comparison, runs));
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
