#include "core/accelerators/ethos/npu_layers.h"

#include "core/accelerators/ethos/qread.h"
#include "core/accelerators/ethos/state.h"
#include "core/analysis/model/latency.h"
#include "core/analysis/statistics.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

using Traces = std::vector<NpuTrace>;

/// For each `ethos-u` operator, its trace in every inference whose traces are all usable.
std::vector<Traces> usableTraces(const Run& run, std::size_t operators)
{
    std::vector<Traces> traces;
    Traces own;
    for (const auto& pass : ethosState(run).passes) {
        if (!pass.inferences.hasTraces())
            continue;
        for (const auto inference : pass.inferences) {
            own.clear();
            for (const auto& reading : inference)
                own.push_back(ownTrace(pass.inferences.traceOf(reading), reading.cycles));
            if ((operators > 0 && own.size() != operators)
                || std::ranges::any_of(own, [](const NpuTrace& trace) { return trace.records.empty(); }))
                continue;
            operators = own.size();
            traces.resize(operators);
            for (std::size_t index = 0; index < operators; ++index)
                traces[index].push_back(own[index]);
        }
    }
    return traces;
}

void explainMissingTrace(Result& result, const Run& run)
{
    bool wasAsked = false;
    bool hasOverflowed = false;
    for (const auto& pass : ethosState(run).passes) {
        wasAsked |= pass.kind == PassKind::Layers && !pass.inferences.empty();
        for (const auto inference : pass.inferences) {
            wasAsked |= inference.front().trace > 0;
            hasOverflowed |= std::ranges::any_of(inference, &NpuReading::traceOverflowed);
        }
    }
    if (result.status == RunStatus::Running)
        return;
    if (hasOverflowed)
        result.findings.push_back({finding::traceOverflow, Severity::Warning,
                                   "The trace did not fit the delegate's buffer, so there are no layers. Give the "
                                   "delegate a larger profiling_buffer_size."});
    else if (wasAsked)
        result.findings.push_back({finding::noTrace, Severity::Warning,
                                   "The delegate printed no trace that fits this model, so there are no layers. "
                                   "Tracing takes BSP 6.1.22 or later."});
}

void addInto(Metrics& sum, const Metrics& part)
{
    for (const auto& [name, unit, value] : part)
        sum.set(name, sum.find(name) ? sum[name] + value : value);
}

Layer operationLayer(const NpuOperation& kernel, double cycles, bool isShared, int sequence)
{
    const bool isKnown = !kernel.type.empty();
    Layer layer{.name = isKnown ? std::string(kernel.type) : fmt::format("QREAD 0x{:x}", kernel.offset + 4),
                .type = std::string(kernel.type),
                .detail = joined({isKnown ? kernel.describe() : "", fmt::format("at 0x{:x}", kernel.offset),
                                  isShared ? "shares a stretch of the trace, split by size" : ""},
                                 "; "),
                .sequence = sequence};
    layer.metrics.set(metric::opCycles, {cycles, Origin::Sampled});
    if (isKnown) {
        layer.metrics.set(metric::macCount, Value::measured(static_cast<double>(kernel.macs)));
        layer.metrics.set(metric::ddrBytes,
                          {static_cast<double>(kernel.ddrBytes + kernel.prefetchedBytes), Origin::Estimated});
    }
    return layer;
}

/// Neighbours in time that are each too short to be told apart become one operation.
std::vector<Layer> withShortOnesMerged(const std::vector<Layer>& operations, double resolution)
{
    std::vector<Layer> merged;
    std::size_t shortOnes = 0;
    for (const auto& operation : operations) {
        const bool follows =
            shortOnes > 0 && operation.sequence == merged.back().sequence + static_cast<int>(shortOnes);
        const bool isShort = operation.metrics[metric::opCycles].orZero() < resolution;
        if (!isShort)
            shortOnes = 0;
        else if (follows)
            ++shortOnes;
        else
            shortOnes = 1;
        if (shortOnes < 2) {
            merged.push_back(operation);
            continue;
        }
        addInto(merged.back().metrics, operation.metrics);
        merged.back().name = formatCounted(shortOnes, "short operation");
        merged.back().type.clear();
    }
    return merged;
}

void groupWhatIsBelowResolution(std::vector<NpuLayer>& layers, double resolution)
{
    NpuLayer group;
    std::size_t count = 0;
    std::erase_if(layers, [&](const NpuLayer& candidate) {
        if (candidate.layer.metrics[metric::opCycles].orZero() >= resolution)
            return false;
        addInto(group.layer.metrics, candidate.layer.metrics);
        group.operations.insert(group.operations.end(), candidate.operations.begin(), candidate.operations.end());
        return ++count > 0;
    });
    if (count > 0) {
        group.layer.name = formatCounted(count, "layer") + " below the resolution";
        std::ranges::sort(group.operations, {}, &Layer::sequence);
        layers.push_back(std::move(group));
    }
    for (auto& layer : layers)
        layer.operations = withShortOnesMerged(layer.operations, resolution);
}

/// Vela's cycles for each layer of a partition.
std::map<std::size_t, double> estimatesOf(const Run& run, const LayerMap& map, std::size_t partition)
{
    std::map<std::size_t, double> cycles;
    for (std::size_t index = 0; index < map.rows.size(); ++index) {
        if (map.rows[index].partition == partition)
            cycles[map.rows[index].layer] += ethosState(run).compilation.estimates.rows[index].cycles;
    }
    return cycles;
}

OpenedPartition openPartition(const Run& run, const CommandStream& stream, const TracedCycles& traced,
                              const std::optional<LayerMap>& map, std::size_t index)
{
    OpenedPartition partition{.setUpCycles = {traced.setUp, Origin::Sampled}};
    const auto kernels = stream.kernels();
    auto estimates = map ? estimatesOf(run, *map, index) : std::map<std::size_t, double>{};
    std::map<std::size_t, std::size_t> places;
    for (std::size_t kernel = 0; kernel < kernels.size(); ++kernel) {
        auto operation = operationLayer(kernels[kernel], traced.operations[kernel], traced.isShared[kernel],
                                        static_cast<int>(kernel));
        // Without a map, each operation is a layer of its own.
        const auto source = map ? map->operations[index][kernel] : kernel;
        const auto [place, isNew] = places.emplace(source, partition.layers.size());
        if (isNew) {
            const auto named = map
                ? map->layers[source]
                : SourceLayer{operation.type.empty() ? operation.name
                                                     : fmt::format("{} {}", operation.type, kernel + 1),
                              operation.type, operation.type.empty() ? "" : kernels[kernel].describe()};
            partition.layers.push_back({{.name = named.name, .type = named.type, .detail = named.shape}});
            if (!estimates.empty())
                partition.layers.back().layer.metrics.set(metric::estimatedCycles,
                                                          {estimates[source], Origin::Estimated});
        }
        auto& [layer, operations] = partition.layers[place->second];
        addInto(layer.metrics, operation.metrics);
        operations.push_back(std::move(operation));
    }
    groupWhatIsBelowResolution(partition.layers, traced.resolution);
    return partition;
}

void describeTrace(Result& result, const Run& run, const std::vector<Traces>& traces, double resolution, int runAhead)
{
    auto& metrics = result.metrics;
    const auto count = traces.front().size();
    double cycles = 0;
    for (const auto& ofOperator : traces) {
        for (const auto& trace : ofOperator)
            cycles += static_cast<double>(trace.cycles) / static_cast<double>(count);
    }
    metrics.set(metric::traceCount, Value::measured(static_cast<double>(count)));
    metrics.set(metric::traceResolution, {resolution, Origin::Sampled});
    metrics.set(metric::traceRunAhead, {static_cast<double>(runAhead), Origin::Estimated});
    std::string cost;
    if (const auto times = millisecondsOf(run, PassKind::Layers); !times.empty()) {
        metrics.set(metric::traceCycleOverhead, (cycles / metrics[metric::npuTotalCycles] - 1) * 100);
        metrics.set(metric::traceTimeOverhead, median(times) - metrics[metric::wallTimeP50]);
        cost =
            fmt::format(" Tracing changed the NPU's cycles by {:+.1f} %", metrics[metric::traceCycleOverhead].orZero());
        cost += metrics[metric::traceTimeOverhead]
            ? fmt::format(" and the wall time by {:+.2f} ms.", *metrics[metric::traceTimeOverhead])
            : ".";
    }
    result.findings.push_back({finding::layersSampled, Severity::Info,
                               fmt::format("Layers come from polling in {}, and resolve about {} cycles.{}",
                                           formatCounted(count, "traced run"), formatNumber(resolution), cost)});
}

} // namespace

std::vector<OpenedPartition> tracedPartitions(Result& result, const Run& run, const NpuProgram& program)
{
    const auto traces = usableTraces(run, program.streams.size());
    if (traces.empty()) {
        explainMissingTrace(result, run);
        return {};
    }
    std::vector<OpenedPartition> partitions;
    double resolution = 0;
    int runAhead = 0;
    for (std::size_t index = 0; index < traces.size(); ++index) {
        const auto& stream = program.streams.empty() ? streamOfPositions(traces[index]) : program.streams[index];
        const auto traced = attributeCycles(stream, traces[index]);
        partitions.push_back(openPartition(run, stream, traced, program.map, index));
        resolution = index == 0 ? traced.resolution : std::min(resolution, traced.resolution);
        runAhead = std::max(runAhead, traced.runAhead);
    }
    describeTrace(result, run, traces, resolution, runAhead);
    if (!program.map) {
        result.findings.push_back({finding::layersUnnamed, Severity::Info,
                                   program.streams.empty()
                                       ? "Without the model, layers are only positions in its command stream. Give the "
                                         "compiled model with --layer-info."
                                       : "A compiled model keeps no layer names. Give the original model or Vela's "
                                         "debug database to get them."});
    }
    return partitions;
}

} // namespace npuscope
