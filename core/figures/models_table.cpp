#include "core/figures/tables.h"

#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/figures/prediction_tables.h"
#include "core/figures/shared_columns.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace npuscope {
namespace {

struct TextColumn {
    Column column;
    std::function<std::string(const Result&)> textOf;
};

std::string describeState(const Result& result)
{
    std::string origin(headlineOriginName(result));
    if (result.status == RunStatus::Complete)
        return origin;
    return result.status == RunStatus::Failed || result.status == RunStatus::Running
        ? std::string(statusName(result.status))
        : fmt::format("{}, {}", origin, statusName(result.status));
}

std::string describePlacement(const Result& result)
{
    const auto& onNpu = result.metrics[metric::npuNodeCount];
    const auto& all = result.metrics[metric::nodeCount];
    return onNpu && all ? fmt::format("{} of {}", formatNumber(*onNpu), formatNumber(*all)) : "—";
}

const std::map<std::string_view, TextColumn>& textColumns()
{
    const auto tensors = [](std::vector<TensorInfo> ModelInfo::*list) {
        return [list](const Result& result) { return result.model ? describeTensors((*result.model).*list) : "—"; };
    };
    static const std::map<std::string_view, TextColumn> columns{
        {"model", {{"Model"}, [](const Result& result) { return result.name; }}},
        {"origin",
         {{"Origin", "",
           "Where the time comes from. Figures that were not measured are in italics; * marks an assumed NPU clock."},
          describeState}},
        {"file", {{"File"}, [](const Result& result) { return result.model ? result.model->fileName : "—"; }}},
        {"inputs", {{"Inputs"}, tensors(&ModelInfo::inputs)}},
        {"outputs", {{"Outputs"}, tensors(&ModelInfo::outputs)}},
        {"delegated",
         {{"Nodes on NPU", "", "Nodes that run on the NPU, of all nodes. One ethos-u node holds many layers."},
          describePlacement}},
        {"limit",
         {limitColumn(),
          [](const Result& result) {
              return result.limit == Limit::Unknown ? "—" : describeLimit(result, result.limit);
          }}},
    };
    return columns;
}

std::vector<std::string_view> namesIn(ColumnSet set)
{
    switch (set) {
    case ColumnSet::Summary:
        return {metric::wallTimeMean, metric::wallTimeP95,  metric::inferencesPerSecond, metric::npuTime,
                metric::hostOverhead, metric::npuBusyShare, metric::macUtilization,      metric::axiReadRatio};
    case ColumnSet::Latency:
        return {metric::wallTimeMean,       metric::wallTimeStddev, metric::wallTimeP50,         metric::wallTimeP95,
                metric::wallTimeMin,        metric::wallTimeMax,    metric::inferencesPerSecond, metric::loadTime,
                metric::firstInferenceTime, metric::samples};
    case ColumnSet::Npu:
        return {metric::npuTotalCycles,      metric::npuActiveCycles,
                metric::npuIdleCycles,       metric::npuBusyShare,
                metric::macUtilization,      metric::npuTime,
                metric::hostOverhead,        metric::hostOverheadShare,
                metric::cyclesPerInputPixel, "limit"};
    case ColumnSet::Memory:
        return {metric::axi0ReadBeats, metric::axi1ReadBeats,  metric::axiReadRatio,  metric::axi0ReadBytes,
                metric::axi1ReadBytes, metric::axi0WriteBytes, metric::axi1WriteBytes};
    case ColumnSet::Subgraphs:
        return {metric::npuTime,       metric::copyInTime,     metric::processTime,  metric::copyOutTime,
                metric::subgraphCount, metric::systemDdrBytes, metric::publishedTime};
    case ColumnSet::Efficiency:
        return {metric::npuBusyShare,   metric::macUtilization,  metric::ddrBandwidth,
                metric::ddrUtilization, metric::sramUtilization, "limit"};
    case ColumnSet::Model:
        return {"file",           metric::modelSize,         "inputs",          "outputs",        "delegated",
                metric::macCount, metric::modelWeightMemory, metric::arenaSize, metric::sramUsage};
    case ColumnSet::All:
        break;
    }
    std::vector<std::string_view> names;
    for (const auto part : {ColumnSet::Latency, ColumnSet::Npu, ColumnSet::Memory, ColumnSet::Efficiency,
                            ColumnSet::Subgraphs, ColumnSet::Model}) {
        for (const auto name : namesIn(part)) {
            if (std::ranges::count(names, name) == 0)
                names.push_back(name);
        }
    }
    return names;
}

/// Adds the columns for a memory other than DDR, and then keeps those on DDR only if some result has it.
void fitColumnsToMemories(std::vector<std::string_view>& names, const Results& results)
{
    const auto anyHas = [&](ExternalMemory memory) {
        return std::ranges::any_of(results, [&](const ResultPtr& result) {
            return result->npu.traffic == NpuSpec::Traffic::OwnPorts && result->npu.externalMemory == memory;
        });
    };
    const auto place = std::ranges::find(names, std::string_view(metric::ddrBandwidth));
    if (place == names.end() || (!anyHas(ExternalMemory::Flash) && !anyHas(ExternalMemory::Unknown)))
        return;
    const auto rate = names.insert(place, metric::axi1Bandwidth);
    if (anyHas(ExternalMemory::Flash))
        names.insert(rate + 1, metric::flashUtilization);
    if (!anyHas(ExternalMemory::Ddr)) {
        std::erase(names, metric::ddrBandwidth);
        std::erase(names, metric::ddrUtilization);
    }
}

void insertTargetColumn(Table& table, const Results& results)
{
    table.columns.insert(
        table.columns.begin() + 1,
        Column{"Target", "", "The board that was measured, or the file or tool that the figures come from."});
    for (std::size_t i = 0; i < results.size(); ++i) {
        const auto target = distinguishingTarget(*results[i], results);
        auto& cells = table.rows[i].cells;
        cells.insert(cells.begin() + 1, textCell(target.empty() ? results[i]->target : target));
    }
}

/// An estimate's own rate is the compiler's, which would not fit the predicted time beside it.
Cell resultCell(const Result& result, MetricName name)
{
    if (!result.isPredicted() || name != metric::inferencesPerSecond)
        return metricCell(result.metrics, name);
    Metrics rate;
    rate.set(name, 1000 / result.headlineTime());
    return metricCell(rate, name);
}

/// The summary of results among which some are predicted: each one's headline and its parts, and then Vela's total.
Table summaryWithPredictions(const Results& results)
{
    const bool areAllPredicted = std::ranges::all_of(
        results, [](const ResultPtr& result) { return result->isPredicted() || !result->headlineTime(); });
    Table table;
    table.rows.reserve(results.size());
    for (const auto& result : results)
        table.rows.push_back({.key = result->id});
    const auto addColumn = [&](Column column, const std::function<Cell(const Result&)>& cellOf) {
        table.columns.push_back(std::move(column));
        for (std::size_t row = 0; row < results.size(); ++row)
            table.rows[row].cells.push_back(cellOf(*results[row]));
    };
    const auto addText = [&](const TextColumn& text) {
        addColumn(text.column, [&](const Result& result) { return textCell(text.textOf(result)); });
    };
    addText(textColumns().at("model"));
    addColumn(areAllPredicted ? metricColumn(metric::predictedWallTime)
                              : Column{"Time", "ms", "The mean, or for an estimate the predicted time.", true},
              headlineCell);
    if (areAllPredicted)
        addColumn({"Range", "ms", "The prediction's low and high.", true},
                  [](const Result& result) { return predictedRangeCell(result.metrics); });
    addColumn(metricColumn(metric::inferencesPerSecond),
              [](const Result& result) { return resultCell(result, metric::inferencesPerSecond); });
    addColumn(npuPartColumn(),
              [](const Result& result) { return metricCell(result.metrics, npuPartName(result.metrics)); });
    addColumn(hostPartColumn(),
              [](const Result& result) { return metricCell(result.metrics, hostPartName(result.metrics)); });
    for (const auto name : {metric::totalCycles, metric::macUtilization})
        addColumn(metricColumn(name), [name](const Result& result) { return metricCell(result.metrics, name); });
    addText(textColumns().at("origin"));
    return table;
}

} // namespace

Table modelsTable(const Results& all, ColumnSet columns)
{
    const auto results = modelResults(all);
    auto names = namesIn(columns);
    const bool mixed = std::ranges::any_of(
        results, [&](const ResultPtr& result) { return !distinguishingTarget(*result, results).empty(); });
    const bool hasPredictions = std::ranges::any_of(results, &Result::isPredicted);
    if (hasPredictions && columns == ColumnSet::Summary) {
        auto summary = summaryWithPredictions(results);
        if (mixed)
            insertTargetColumn(summary, results);
        return summary;
    }
    if (hasPredictions && (columns == ColumnSet::Latency || columns == ColumnSet::All))
        names.insert(names.begin(),
                     {metric::predictedWallTime, metric::predictedWallTimeLow, metric::predictedWallTimeHigh,
                      metric::predictedNpuTime, metric::predictedHostTime});
    fitColumnsToMemories(names, results);
    // The summary must fit a small screen whole, so there the target takes the place of p95.
    if (mixed && columns == ColumnSet::Summary)
        std::erase(names, metric::wallTimeP95);
    if (columns == ColumnSet::Summary && std::ranges::count(results, Placement::Npu, &Result::placement) == 0)
        names = {metric::wallTimeMean,        metric::wallTimeP50, metric::wallTimeP95,
                 metric::inferencesPerSecond, metric::loadTime,    metric::samples};
    names.insert(names.begin(), "model");
    names.emplace_back("origin");

    const auto memory = commonMemory(results);
    Table table;
    for (const auto& result : results)
        table.rows.push_back({.key = result->id});
    for (const auto name : names) {
        const auto text = textColumns().find(name);
        const bool isText = text != textColumns().end();
        table.columns.push_back(isText ? text->second.column : metricColumn(name, memory));
        for (std::size_t i = 0; i < results.size(); ++i)
            table.rows[i].cells.push_back(isText ? textCell(text->second.textOf(*results[i]))
                                                 : resultCell(*results[i], name));
    }
    if (mixed)
        insertTargetColumn(table, results);
    return table;
}

} // namespace npuscope
