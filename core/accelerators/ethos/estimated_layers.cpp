#include "core/accelerators/ethos/npu_layers.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/state.h"

#include <algorithm>

namespace npuscope {
namespace {

void addTo(Metrics& metrics, MetricName name, double amount)
{
    metrics.set(name, Value(metrics[name].orZero() + amount, Origin::Estimated));
}

void addRow(Metrics& metrics, const VelaRow& row, bool hasFlash)
{
    addTo(metrics, metric::opCycles, row.cycles);
    addTo(metrics, metric::macCount, row.macs);
    addTo(metrics, metric::sramAccessCycles, row.sramCycles);
    addTo(metrics, metric::dramAccessCycles, row.ddrCycles);
    if (hasFlash) {
        addTo(metrics, metric::onChipFlashAccessCycles, row.onChipFlashCycles);
        addTo(metrics, metric::offChipFlashAccessCycles, row.offChipFlashCycles);
    }
}

} // namespace

NpuProgram readProgram(Result& result, const Run& run)
{
    NpuProgram program;
    if (isEthosU85(result.npu))
        return program;
    try {
        if (run.model)
            program.streams = decodeStreams(*run.model);
        if (ethosState(run).compilation.database && !program.streams.empty())
            program.map = mapLayers(program.streams, ethosState(run).compilation);
    } catch (const BadInput& failure) {
        if (!result.finding(failure.problem().code) && !result.finding(finding::otherNpu))
            result.findings.push_back(findingOf(failure.problem(), Severity::Warning));
    }
    return program;
}

std::vector<OpenedPartition> estimatedPartitions(const Run& run, const NpuProgram& program)
{
    const auto& rows = ethosState(run).compilation.estimates.rows;
    const bool hasFlash = std::ranges::any_of(
        rows, [](const VelaRow& row) { return row.onChipFlashCycles > 0 || row.offChipFlashCycles > 0; });
    const bool isMapped = program.map && !program.map->rows.empty();
    std::vector<OpenedPartition> partitions(isMapped ? program.streams.size() : 1);
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> places;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const auto& row = rows[index];
        if (row.isOnCpu || row.cycles == 0)
            continue;
        // Without a map, each row is a layer of its own.
        const auto [partition, source] = isMapped ? program.map->rows[index] : LayerMap::Row{0, index};
        auto& layers = partitions[partition].layers;
        const auto [place, isNew] = places.emplace(std::pair(partition, source), layers.size());
        if (isNew) {
            const auto named = isMapped ? program.map->layers[source] : SourceLayer{row.name, row.sourceType};
            layers.push_back({named.asLayer()});
        }
        auto& [layer, operations] = layers[place->second];
        addRow(layer.metrics, row, hasFlash);
        addRow(operations
                   .emplace_back(Layer{
                       .name = row.type, .type = row.type, .detail = row.name, .sequence = static_cast<int>(index)})
                   .metrics,
               row, hasFlash);
    }
    return places.empty() ? std::vector<OpenedPartition>{} : partitions;
}

} // namespace npuscope
