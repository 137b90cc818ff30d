#include "core/figures/tables.h"

#include "core/analysis/application/functions.h"
#include "core/analysis/application/what_if.h"
#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
#include "core/figures/function_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/prediction_tables.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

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
         {{"Limit", "",
           "Whichever is used most, of the MACs and each memory, if it reaches 50 %. Under-used: none does, so the "
           "layers are too small or thin to keep the NPU's units busy."},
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

Column npuPartColumn()
{
    return {"On NPU", "ms", "The NPU's part of the time: measured, or for an estimate predicted.", true};
}

Column hostPartColumn()
{
    return {"On host", "ms", "The host's part of the time: measured, or for an estimate predicted.", true};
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

Cell originCell(const Value& value)
{
    return textCell(value ? std::string(originName(value.origin())) : "");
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

Table layersTable(const Result& result, std::size_t top)
{
    const auto& layers = result.layers;
    auto indexes = rankedParts(layers);
    indexes.resize(std::min(indexes.size(), top));

    std::vector<MetricName> names{metric::time, metric::share, metric::cumulativeShare};
    for (const auto name : {metric::opCycles, metric::macUtilization}) {
        if (std::ranges::any_of(indexes,
                                [&](std::size_t index) { return static_cast<bool>(layers[index].metrics[name]); }))
            names.push_back(name);
    }
    Table table{.columns = {{"Layer"}, {"Type"}, {"On", "", "Where it runs."}}};
    for (const auto name : names)
        table.columns.push_back(layerMetricColumn(result, name));
    const bool hasLimits =
        std::ranges::any_of(indexes, [&](std::size_t index) { return layers[index].limit != Limit::Unknown; });
    if (hasLimits)
        table.columns.push_back(textColumns().at("limit").column);
    table.columns.push_back({"Shape", "", "Kernel, stride and output size."});
    table.columns.push_back({"Origin", "", "Where the time comes from."});
    table.columns.push_back({"Tensor", "", "The name of its output, as the model or the tool has it."});

    for (const auto index : indexes) {
        const auto& layer = layers[index];
        const bool isRemainder = layer.level == Layer::Level::Remainder;
        Row row{std::to_string(index),
                {layerCell(layer), textCell(layer.type),
                 textCell(isRemainder ? "" : std::string(placementName(layer.placement)))}};
        for (const auto name : names)
            row.cells.push_back(metricCell(layer.metrics, name));
        if (hasLimits)
            row.cells.push_back(textCell(describeLimit(result, layer.limit)));
        row.cells.push_back(textCell(layer.detail));
        row.cells.push_back(originCell(layer.metrics[sizeMetric(layers)]));
        row.cells.push_back(textCell(layer.name == layer.label ? "" : layer.name));
        table.rows.push_back(std::move(row));
    }
    return table;
}

Table briefLayersTable(const Result& result, std::size_t top)
{
    auto table = layersTable(result, top);
    for (auto& row : table.rows) {
        if (auto& label = row.cells[0].text; !contains(label, row.cells[1].text))
            label += " (" + row.cells[1].text + ")";
    }
    return withoutColumns(std::move(table), {"Type", "Shape", "Tensor"});
}

Table subgraphsTable(const Result& result)
{
    constexpr std::array names{metric::opCycles, metric::time, metric::copyInTime, metric::processTime,
                               metric::copyOutTime};
    Table table{.columns = {{"Subgraph"}, {"Artifacts"}}};
    for (const auto name : names)
        table.columns.push_back(metricColumn(name));
    for (std::size_t index = 0; index < result.layers.size(); ++index) {
        const auto& layer = result.layers[index];
        if (!layer.metrics.find(metric::processTime))
            continue;
        auto& row = table.rows.emplace_back(Row{std::to_string(index), {textCell(layer.name), textCell(layer.detail)}});
        for (const auto name : names)
            row.cells.push_back(metricCell(layer.metrics, name));
    }
    return table;
}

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

Table adviceTable(const std::vector<Advice>& list)
{
    Table table{.columns = {{"Finding"}, {"Gain, at most", "ms", "", true}, {"Evidence"}, {"Next step"}}};
    for (const auto& advice : list) {
        Metrics metrics;
        metrics.set(metric::gain, advice.gain);
        table.rows.push_back({advice.runId,
                              {textCell(advice.title), metricCell(metrics, metric::gain), textCell(advice.evidence),
                               textCell(advice.nextStep)}});
    }
    return table;
}

Table nodesTable(const ModelInfo& model)
{
    Table table{.columns = {{"Operator"}, {"On"}}};
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const auto& node = model.nodes[index];
        const auto tooltip = fmt::format("Operator {}\n{}\n{}", index, node.name, describeShape(node.outputShape));
        table.rows.push_back({.cells = {{.text = node.type, .tooltip = tooltip},
                                        textCell(model.runsOnNpu(static_cast<int>(index)) ? "NPU" : "CPU")}});
    }
    return table;
}

} // namespace npuscope
