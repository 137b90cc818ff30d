#include "tests/boards/ti/cycle_table.h"

#include "tests/boards/ti/c7x_model.h"

namespace npuscope::standin {
namespace {

const std::vector<std::string_view> newColumns{"Layer",
                                               "Layer Cycles",
                                               "kernelOnlyCycles",
                                               "coreLoopCycles",
                                               "LayerSetupCycles",
                                               "dmaPipeupCycles",
                                               "LayerHandleCopy",
                                               "RestoreCycles",
                                               "Multic7xContextCopyCycles",
                                               "DDRBWReadInBytes",
                                               "DDRBWWriteInBytes"};
const std::vector<std::string_view> oldColumns{"Layer",
                                               "Layer Cycles",
                                               "kernelOnlyCycles",
                                               "coreLoopCycles",
                                               "LayerSetupCycles",
                                               "dmaPipeupCycles",
                                               "dmaPipeDownCycles",
                                               "PrefetchCycles",
                                               "copyKerCoeffCycles",
                                               "LayerDeinitCycles",
                                               "LastBlockCycles",
                                               "paddingTrigger",
                                               "paddingWait",
                                               "LayerWithoutPad",
                                               "LayerHandleCopy",
                                               "BackupCycles",
                                               "RestoreCycles",
                                               "Multic7xContextCopyCycles"};

std::uint64_t valueOf(std::string_view column, const TidlLayer& layer, std::uint64_t factor)
{
    if (column == "Layer")
        return layer.index;
    if (column == "Layer Cycles")
        return layer.cycles * factor;
    if (column == "kernelOnlyCycles")
        return c7x::kernelCycles(layer.subgraph, layer.index) * factor;
    if (column == "coreLoopCycles" || column == "LayerWithoutPad")
        return layer.cycles * factor * 4 / 5;
    if (column == "DDRBWReadInBytes")
        return c7x::layerReadBytes(layer.subgraph, layer.index);
    if (column == "DDRBWWriteInBytes")
        return c7x::layerWriteBytes(layer.subgraph, layer.index);
    return column.size() * 31 + layer.index;
}

std::string cell(std::string_view text, std::string_view column, bool isOld)
{
    const bool isWide = !isOld || column == "dmaPipeDownCycles" || column == "copyKerCoeffCycles";
    const std::size_t width = isWide ? 18 : column == "Layer" ? 6 : 15;
    return std::string(width > text.size() ? width - text.size() : 0, ' ').append(text).append(",");
}

} // namespace

std::string cycleTable(const TidlSubgraph& subgraph, int columnCount, std::uint64_t factor)
{
    const bool isOld = columnCount == 18;
    const auto& columns = isOld ? oldColumns : newColumns;
    std::string table;
    for (const auto column : columns)
        table += cell(column, column, isOld);
    for (const auto& layer : subgraph.layers) {
        table += '\n';
        for (const auto column : columns)
            table += cell(std::to_string(valueOf(column, layer, factor)), column, isOld);
    }
    return table + "\n Sum of Layer Cycles " + std::to_string(subgraphCycles(subgraph, factor)) + " \n";
}

std::uint64_t subgraphCycles(const TidlSubgraph& subgraph, std::uint64_t factor)
{
    std::uint64_t cycles = c7x::footerExcessCycles;
    for (const auto& layer : subgraph.layers)
        cycles += layer.cycles;
    return cycles * factor;
}

} // namespace npuscope::standin
