#include "core/figures/tables.h"

#include "core/analysis/application/what_if.h"
#include "core/analysis/model/layer_tree.h"
#include "core/figures/captions.h"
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
    std::string origin(originName(result.origin()));
    if (result.status == RunStatus::Complete)
        return origin;
    return result.status == RunStatus::Failed || result.status == RunStatus::Running
        ? std::string(statusName(result.status))
        : fmt::format("{}, {}", origin, statusName(result.status));
}

std::string describePlacement(const Result& result)
{
    const auto& onNpu = result.metrics["npu_node_count"];
    const auto& all = result.metrics["node_count"];
    return onNpu && all ? fmt::format("{} of {}", formatNumber(*onNpu), formatNumber(*all)) : "—";
}

const std::map<std::string_view, TextColumn>& textColumns()
{
    const auto tensors = [](std::vector<TensorInfo> ModelInfo::*list) {
        return [list](const Result& result) { return result.model ? describeTensors((*result.model).*list) : "—"; };
    };
    static const std::map<std::string_view, TextColumn> columns{
        {"model", {{"Model"}, [](const Result& result) { return result.name; }}},
        {"target",
         {{"Target", "", "The board that was measured, or the file or tool that the figures come from."},
          [](const Result& result) { return result.target; }}},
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
           "Whichever of MAC use, DDR use and SRAM use is highest, if it reaches 50 %. Under-used: none does, so the "
           "layers are too small or thin to keep the NPU's units busy."},
          [](const Result& result) { return result.limit == Limit::Unknown ? "—" : limitName(result.limit); }}},
    };
    return columns;
}

std::vector<std::string_view> namesIn(ColumnSet set)
{
    switch (set) {
    case ColumnSet::Summary:
        return {"wall_time_mean", "wall_time_p95",  "inferences_per_second", "npu_time",
                "host_overhead",  "npu_busy_share", "mac_utilization",       "axi_read_ratio"};
    case ColumnSet::Latency:
        return {"wall_time_mean", "wall_time_stddev",      "wall_time_p50", "wall_time_p95",        "wall_time_min",
                "wall_time_max",  "inferences_per_second", "load_time",     "first_inference_time", "samples"};
    case ColumnSet::Npu:
        return {
            "npu_total_cycles", "npu_active_cycles", "npu_idle_cycles",     "npu_busy_share",         "mac_utilization",
            "npu_time",         "host_overhead",     "host_overhead_share", "cycles_per_input_pixel", "limit"};
    case ColumnSet::Memory:
        return {"npu_axi0_rd_data_beat_received",
                "npu_axi1_rd_data_beat_received",
                "axi_read_ratio",
                "axi0_read_bytes",
                "axi1_read_bytes",
                "axi0_write_bytes",
                "axi1_write_bytes"};
    case ColumnSet::Subgraphs:
        return {"npu_time",       "copy_in_time",     "process_time",  "copy_out_time",
                "subgraph_count", "system_ddr_bytes", "published_time"};
    case ColumnSet::Efficiency:
        return {"npu_busy_share", "mac_utilization", "ddr_bandwidth", "ddr_utilization", "sram_utilization", "limit"};
    case ColumnSet::Model:
        return {"file",      "model_size",          "inputs",     "outputs",   "delegated",
                "mac_count", "model_weight_memory", "arena_size", "sram_usage"};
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

Cell originCell(const Value& value)
{
    return textCell(value ? std::string(originName(value.origin())) : "");
}

/// `names` ends with the row's time and its share; a null name leaves a cell blank.
Row frameRow(std::string name, const Metrics& metrics, const std::vector<const char*>& names)
{
    Row row{.cells = {textCell(std::move(name))}};
    for (const auto* metric : names)
        row.cells.push_back(metric ? metricCell(metrics, metric) : Cell{});
    row.cells.push_back(originCell(metrics[names[names.size() - 2]]));
    return row;
}

} // namespace

Table modelsTable(const Results& all, ColumnSet columns)
{
    const auto results = modelResults(all);
    auto names = namesIn(columns);
    const bool mixed = std::ranges::any_of(
        results, [&](const ResultPtr& result) { return result->target != results.front()->target; });
    // The summary must fit a small screen whole, so there the target takes the place of p95.
    if (mixed && columns == ColumnSet::Summary)
        std::erase(names, "wall_time_p95");
    if (columns == ColumnSet::Summary && std::ranges::count(results, Placement::Npu, &Result::placement) == 0)
        names = {"wall_time_mean", "wall_time_p50", "wall_time_p95", "inferences_per_second", "load_time", "samples"};
    if (mixed)
        names.insert(names.begin(), "target");
    names.insert(names.begin(), "model");
    names.emplace_back("origin");

    Table table;
    for (const auto& result : results)
        table.rows.push_back({.key = result->id});
    for (const auto name : names) {
        const auto text = textColumns().find(name);
        const bool isText = text != textColumns().end();
        table.columns.push_back(isText ? text->second.column : metricColumn(name));
        for (std::size_t i = 0; i < results.size(); ++i)
            table.rows[i].cells.push_back(isText ? textCell(text->second.textOf(*results[i]))
                                                 : metricCell(results[i]->metrics, name));
    }
    return table;
}

Table layersTable(const Result& result, std::size_t top)
{
    const auto& layers = result.layers;
    auto indexes = rankedParts(layers);
    indexes.resize(std::min(indexes.size(), top));

    std::vector<const char*> names{"time", "share", "cumulative_share"};
    for (const auto* name : {"op_cycles", "mac_utilization"}) {
        if (std::ranges::any_of(indexes,
                                [&](std::size_t index) { return static_cast<bool>(layers[index].metrics[name]); }))
            names.push_back(name);
    }
    Table table{.columns = {{"Layer"}, {"Type"}, {"On", "", "Where it runs."}}};
    for (const auto* name : names)
        table.columns.push_back(metricColumn(name));
    const bool hasLimits =
        std::ranges::any_of(indexes, [&](std::size_t index) { return layers[index].limit != Limit::Unknown; });
    if (hasLimits)
        table.columns.push_back(textColumns().at("limit").column);
    table.columns.push_back({"Shape", "", "Kernel, stride and output size."});
    table.columns.push_back({"Origin", "", "Where the time comes from."});

    for (const auto index : indexes) {
        const auto& layer = layers[index];
        const bool isRemainder = layer.level == Layer::Level::Remainder;
        Row row{std::to_string(index),
                {textCell(layer.name), textCell(layer.type),
                 textCell(isRemainder ? "" : std::string(placementName(layer.placement)))}};
        for (const auto* name : names)
            row.cells.push_back(metricCell(layer.metrics, name));
        if (hasLimits)
            row.cells.push_back(textCell(limitName(layer.limit)));
        row.cells.push_back(textCell(layer.detail));
        row.cells.push_back(originCell(layer.metrics[sizeMetric(layers)]));
        table.rows.push_back(std::move(row));
    }
    return table;
}

Table subgraphsTable(const Result& result)
{
    constexpr std::array names{"op_cycles", "time", "copy_in_time", "process_time", "copy_out_time"};
    Table table{.columns = {{"Subgraph"}, {"Artifacts"}}};
    for (const auto* name : names)
        table.columns.push_back(metricColumn(name));
    for (std::size_t index = 0; index < result.layers.size(); ++index) {
        const auto& layer = result.layers[index];
        if (!layer.metrics.find("process_time"))
            continue;
        auto& row = table.rows.emplace_back(Row{std::to_string(index), {textCell(layer.name), textCell(layer.detail)}});
        for (const auto* name : names)
            row.cells.push_back(metricCell(layer.metrics, name));
    }
    return table;
}

Table frameTable(const FrameTime& frame)
{
    const auto names = frame.trace
        ? std::vector{"calls", "call_time", "bench_time", "time", "share"}
        : std::vector{"calls", "npu_total_cycles", "npu_time", "host_overhead", "time", "share"};
    // Of the columns before time and share, a row fills only those that it has a figure for.
    const auto rowNames = [&](const Metrics& metrics, const char* time, const char* share) {
        auto own = names;
        std::replace_if(
            own.begin(), own.end(), [&](const char* name) { return !metrics.find(name); }, nullptr);
        own.rbegin()[1] = time;
        own.back() = share;
        return own;
    };
    Table table{.columns = {{"Component"}}};
    for (const auto* name : names)
        table.columns.push_back(metricColumn(name));
    table.columns.push_back({"Origin", "", "Where the time comes from."});

    const auto addStages = [&](bool models) {
        for (const auto& stage : frame.stages) {
            if (stage.isModel != models)
                continue;
            table.rows.push_back(frameRow(stage.name, stage.metrics, rowNames(stage.metrics, "time", "share")));
            table.rows.back().key = stage.result ? stage.result->id : "";
        }
    };
    auto totals = frame.metrics;
    totals.set("share", totals["frame_time"] / totals["frame_time"] * 100);
    addStages(true);
    table.rows.push_back(frameRow("All models", totals, rowNames(totals, "model_time", "model_share")));
    table.rows.back().isTotal = true;
    addStages(false);
    table.rows.push_back(
        frameRow(frame.remainderName, totals, rowNames({}, "unattributed_time", "unattributed_share")));
    const auto rate = frame.describeRate();
    table.rows.push_back(
        frameRow(rate.empty() ? "Frame" : "Frame (" + rate + ")", totals, rowNames({}, "frame_time", "share")));
    table.rows.back().isTotal = true;
    return table;
}

Table gainsTable(const FrameTime& frame)
{
    Table table{.columns = {{"Without"}, metricColumn("time"), metricColumn("gain"), metricColumn("fps")}};
    table.columns.back().title = "FPS from " + describeFrameSource(frame.description.source) + ", estimated";
    table.columns.back().unit.clear();
    for (const auto& [name, metrics] : rankGains(frame))
        table.rows.push_back(
            {name,
             {textCell(name), metricCell(metrics, "time"), metricCell(metrics, "gain"), metricCell(metrics, "fps")}});
    return table;
}

Table adviceTable(const std::vector<Advice>& list)
{
    Table table{.columns = {{"Finding"}, {"Gain, at most", "ms", "", true}, {"Evidence"}, {"Next step"}}};
    for (const auto& advice : list) {
        Metrics metrics;
        metrics.set("gain", advice.gain);
        table.rows.push_back({advice.runId,
                              {textCell(advice.title), metricCell(metrics, "gain"), textCell(advice.evidence),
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
