#include "core/figures/npu_tables.h"

#include "core/figures/efficiency_figures.h"
#include "core/run/counter_set.h"
#include "core/text/strings.h"

namespace npuscope {

Table countersTable(const Result& result)
{
    Table table{
        .columns = {{"Event"},
                    {"Index", "", "Its number in the firmware's table, which is what the delegate takes.", true},
                    {"Per inference", "", "", true},
                    {"Unit"},
                    {"Of NPU cycles", "%", "For events that count cycles.", true},
                    {"Origin"}}};
    if (!result.npu.counters)
        return table;
    for (const auto& event : result.npu.counters->events) {
        const auto& name = event.metric;
        const auto& count = result.metrics[name];
        if (!count)
            continue;
        Metrics derived;
        derived.set(metric::share, count / result.metrics[metric::npuTotalCycles] * 100);
        table.rows.push_back({name,
                              {textCell(event.name),
                               {std::to_string(event.index), event.index},
                               metricCell(result.metrics, name),
                               textCell(event.unit),
                               event.unit == "cycles" ? metricCell(derived, metric::share) : Cell{},
                               textCell(std::string(originName(count.origin())))}});
    }
    return table;
}

Table disagreementsTable(const Result& result)
{
    constexpr std::array names{metric::opCycles, metric::estimatedCycles, metric::estimateExcess,
                               metric::estimateError};
    Table table{.columns = {{"Layer"}, {"Type"}}};
    for (const auto name : names)
        table.columns.push_back(metricColumn(name));
    table.columns[2].title = "Sampled cycles";
    for (const auto index : rankDisagreements(result)) {
        const auto& layer = result.layers[index];
        auto& row = table.rows.emplace_back(Row{std::to_string(index), {layerCell(layer), textCell(layer.type)}});
        for (const auto name : names)
            row.cells.push_back(metricCell(layer.metrics, name));
    }
    return table;
}

Table cpuOperatorsTable(const Result& result)
{
    Table table{.columns = {{"On the CPU"},
                            {"Output"},
                            {(result.estimatorName.empty() ? "The compiler" : result.estimatorName) + "'s reason"}}};
    for (const auto& op : result.cpuOperators) {
        const Cell reasons{.text = op.reasons.empty() ? "not on record" : op.reasons.front(),
                           .tooltip = joined(op.reasons, "\n")};
        table.rows.push_back({.cells = {textCell(op.type), textCell(op.name), reasons}});
    }
    return table;
}

} // namespace npuscope
