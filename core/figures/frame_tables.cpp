#include "core/figures/tables.h"

#include "core/analysis/application/functions.h"
#include "core/analysis/application/what_if.h"
#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/figures/function_figures.h"
#include "core/figures/shared_columns.h"

#include <algorithm>

namespace npuscope {
namespace {

/// A stage's metrics, or the frame's, with its models' headlines and their parts in place of a compiler's figures.
Metrics withHeadlineParts(Metrics metrics, const std::vector<StageTime>& stages)
{
    auto onNpu = Value::zero();
    auto onHost = Value::zero();
    for (const auto& stage : stages) {
        if (!stage.isModel || (stage.result && stage.result->placement != Placement::Npu))
            continue;
        onNpu = onNpu + stage.metrics[npuPartName(stage.metrics)];
        onHost = onHost + stage.metrics[hostPartName(stage.metrics)];
    }
    if (metrics[metric::benchTime])
        metrics.set(metric::benchTime, timeAlone(metrics));
    if (metrics[metric::npuTime]) {
        metrics.set(metric::npuTime, onNpu);
        metrics.set(metric::hostOverhead, onHost);
    }
    return metrics;
}

bool isPredictedStage(const StageTime& stage)
{
    return static_cast<bool>(stage.metrics[metric::predictedNpuTime]);
}

/// `names` ends with the row's time and its share; an empty name leaves a cell blank.
Row frameRow(std::string name, const Metrics& metrics, const std::vector<MetricName>& names)
{
    Row row{.cells = {textCell(std::move(name))}};
    for (const auto metric : names)
        row.cells.push_back(metric.empty() ? Cell{} : metricCell(metrics, metric));
    row.cells.push_back(originCell(metrics[names[names.size() - 2]]));
    return row;
}

} // namespace

Table frameTable(const FrameTime& frame)
{
    auto names = frame.trace
        ? std::vector{metric::calls, metric::callTime, metric::benchTime, metric::time, metric::share}
        : std::vector{metric::calls,        metric::npuTotalCycles, metric::npuTime,
                      metric::hostOverhead, metric::time,           metric::share};
    // The compiler's total cycles are no part of a predicted time.
    const bool hasPredictions = std::ranges::any_of(frame.stages, isPredictedStage);
    if (hasPredictions)
        std::erase(names, std::string_view(metric::npuTotalCycles));
    // Of the columns before time and share, a row fills only those that it has a figure for.
    const auto rowNames = [&](const Metrics& metrics, MetricName time, MetricName share) {
        auto own = names;
        std::replace_if(
            own.begin(), own.end(), [&](MetricName name) { return !metrics.find(name); }, std::string_view());
        own.rbegin()[1] = time;
        own.back() = share;
        return own;
    };
    Table table{.columns = {{"Component"}}};
    for (const auto name : names)
        table.columns.push_back(metricColumn(name));
    table.columns.push_back({"Origin", "", "Where the time comes from."});
    if (hasPredictions) {
        table.columns[2] = npuPartColumn();
        table.columns[3] = hostPartColumn();
    }

    std::map<std::size_t, std::string> places;
    const auto addRow = [&](const std::string& name, const Metrics& metrics, const std::string& place) {
        if (!place.empty())
            places[table.rows.size()] = place;
        table.rows.push_back(frameRow(name, metrics, rowNames(metrics, metric::time, metric::share)));
    };
    const auto addStages = [&](bool models) {
        for (const auto& stage : frame.stages) {
            if (stage.isModel != models)
                continue;
            addRow(stage.name, withHeadlineParts(stage.metrics, {stage}), describeCallSites(stage));
            if (isPredictedStage(stage))
                table.rows.back().cells.back() = textCell("predicted");
            table.rows.back().key = stage.result ? stage.result->id : "";
        }
    };
    auto totals = withHeadlineParts(frame.metrics, frame.stages);
    totals.set(metric::share, totals[metric::frameTime] / totals[metric::frameTime] * 100);
    addStages(true);
    table.rows.push_back(frameRow("All models", totals, rowNames(totals, metric::modelTime, metric::modelShare)));
    table.rows.back().isTotal = true;
    addStages(false);
    const auto functions = heavyFunctions(frame);
    for (const auto& function : functions)
        addRow(function.label, function.metrics, describePlace(function.file, function.lines.front().line));
    Metrics rest;
    rest.set(metric::time, otherCodeTime(frame));
    rest.set(metric::share, rest[metric::time] / totals[metric::frameTime] * 100);
    addRow(functions.empty() ? frame.remainderName : "Other Python", rest, {});
    const auto rate = frame.describeRate();
    table.rows.push_back(frameRow(rate.empty() ? "Frame" : "Frame (" + rate + ")", totals,
                                  rowNames({}, metric::frameTime, metric::share)));
    table.rows.back().isTotal = true;
    if (!places.empty()) {
        table.columns.push_back({"Where", "", "The line of the application that takes most of it."});
        for (std::size_t row = 0; row < table.rows.size(); ++row)
            table.rows[row].cells.push_back(textCell(places[row]));
    }
    return table;
}

Table gainsTable(const FrameTime& frame)
{
    Table table{
        .columns = {{"Without"}, metricColumn(metric::time), metricColumn(metric::gain), metricColumn(metric::fps)}};
    table.columns.back().title = "FPS from " + describeFrameSource(frame.description.source) + ", estimated";
    table.columns.back().unit.clear();
    for (const auto& [name, metrics, label] : rankGains(frame))
        table.rows.push_back({name,
                              {textCell(label), metricCell(metrics, metric::time), metricCell(metrics, metric::gain),
                               metricCell(metrics, metric::fps)}});
    return table;
}

} // namespace npuscope
