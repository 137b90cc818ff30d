#include "core/accelerators/ethos/vela_columns.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

constexpr std::string_view valuelessColumn = "total_npu_weights";

/// The start of each memory's columns, and its name for people.
constexpr std::array<std::pair<const char*, const char*>, 4> summaryMemories{
    {{"sram", "SRAM"}, {"dram", "DRAM"}, {"on_chip_flash", "on-chip flash"}, {"off_chip_flash", "off-chip flash"}}};

constexpr std::array trafficColumns{"_feature_map_read_bytes", "_feature_map_write_bytes", "_weight_read_bytes",
                                    "_weight_write_bytes", "_total_bytes"};

std::vector<CsvColumn> summaryColumns()
{
    std::vector<CsvColumn> columns{{{"cycles_total"}, "the total cycles", true},
                                   {{"cycles_npu"}, "the computing cycles"},
                                   {{"network"}, "the model's name"},
                                   {{"accelerator_configuration"}, "the NPU's name"},
                                   {{"memory_mode"}, "the memory mode"},
                                   {{"core_clock"}, "the clock and the times"},
                                   {{"nn_macs"}, "the MACs"},
                                   {{"total_npu_encoded_weights"}, "the size of the weights"}};
    for (const auto& [start, title] : summaryMemories) {
        const std::string area = start;
        const auto owner = std::string("the ") + title + "'s ";
        columns.push_back({{area + "_bandwidth"}, owner + "peak bandwidth"});
        columns.push_back({{area + "_memory_used"}, owner + "use"});
        columns.push_back({{"cycles_" + area + "_access"}, owner + "access cycles"});
        for (const auto* traffic : trafficColumns)
            columns.push_back({{area + traffic}, owner + "traffic"});
    }
    return columns;
}

/// In Vela's order, from the one without a value to the last.
std::vector<std::string> shiftedColumns()
{
    std::vector<std::string> names{std::string(valuelessColumn), "total_npu_encoded_weights"};
    for (const auto& memory : summaryMemories) {
        for (const auto* traffic : trafficColumns)
            names.push_back(std::string(memory.first) + traffic);
    }
    names.insert(names.end(), {"nn_macs", "nn_tops", "cycles_npu"});
    for (const auto& memory : summaryMemories)
        names.push_back(std::string("cycles_") + memory.first + "_access");
    names.emplace_back("cycles_total");
    return names;
}

/// Those that both cores write, after a core's own.
std::vector<CsvColumn> perLayerColumns(std::vector<CsvColumn> columns)
{
    columns.insert(columns.end(),
                   {{{"NNG Operator"}, "the operations' types"},
                    {{"Op Cycles"}, "the layers' cycles", true},
                    {{"SRAM AC"}, "the SRAM's access cycles", true},
                    {{"DRAM AC"}, "the DRAM's access cycles", true},
                    {{"OnFlash AC"}, "the on-chip flash's access cycles"},
                    {{"OffFlash AC"}, "the off-chip flash's access cycles"},
                    {{"MAC Count"}, "the layers' MACs", true},
                    {{"Name"}, "the layers' names"}});
    return columns;
}

const CsvLayout& regorLayout()
{
    static const CsvLayout layout(perLayerColumns({{{"Original Operator"}, "the layers' types"},
                                                   {{"Target"}, "which layers are on the CPU"},
                                                   {{"Network% (cycles)"}, "the layers' shares"}}),
                                  {"Staging Usage", "Peak% (Staging)", "NPU", "Network% (MAC)", "Util% (MAC)"},
                                  {"Original Operator", "Target", "Peak% (Staging)", "Network% (cycles)"});
    return layout;
}

const CsvLayout& pythonCoreLayout()
{
    static const CsvLayout layout(
        perLayerColumns({{{"TFLite_operator"}, "the layers' types"}, {{"Network%"}, "the layers' shares"}}),
        {"SRAM Usage", "Peak%", "NPU", "Util%"}, {"TFLite_operator", "NNG Operator", "Network%", "OnFlash AC"});
    return layout;
}

} // namespace

const CsvLayout& velaSummaryLayout()
{
    static const CsvLayout layout(summaryColumns(),
                                  {"experiment", "system_config", "arena_cache_size", "weights_storage_area",
                                   "feature_map_storage_area", "inferences_per_second", "batch_size", "inference_time",
                                   "passes_before_fusing", "passes_after_fusing", "total_original_weights",
                                   std::string(valuelessColumn), "nn_tops"},
                                  {"accelerator_configuration", "cycles_total", "cycles_npu", "core_clock"});
    return layout;
}

bool isRegorTable(std::string_view text)
{
    return regorLayout().isFoundIn(text);
}

const CsvLayout& velaRowsLayout(std::string_view text)
{
    return isRegorTable(text) ? regorLayout() : pythonCoreLayout();
}

void mendOldVelaHeader(CsvTable& summary)
{
    if (!summary.has(valuelessColumn) || summary.rows().empty())
        return;
    const auto& row = summary.rows().front();
    auto header = summary.header();
    if (summary.text(row, "cycles_total").empty()) {
        const auto names = shiftedColumns();
        for (auto& name : header) {
            if (const auto place = std::ranges::find(names, name); place != names.end())
                name = place + 1 == names.end() ? "" : *(place + 1);
        }
        if (header.back().empty())
            header.pop_back();
    } else if (row.size() + 1 == header.size()) {
        // The names and the figures were moved apart from each other, as by reversing each line.
        std::erase(header, valuelessColumn);
    }
    summary.setHeader(std::move(header));
}

} // namespace npuscope
