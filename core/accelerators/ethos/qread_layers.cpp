#include "core/accelerators/ethos/npu_layers.h"

#include "core/accelerators/ethos/delegated_work.h"
#include "core/accelerators/ethos/operator_traces.h"
#include "core/accelerators/ethos/state.h"
#include "core/analysis/model/latency.h"
#include "core/analysis/statistics.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace npuscope {
namespace {

void warnOfOverflow(Result& result, const char* consequence)
{
    if (result.status != RunStatus::Running)
        result.findings.push_back({finding::traceOverflow, Severity::Warning,
                                   fmt::format("The trace did not fit the delegate's buffer, so {}. Give the delegate "
                                               "a larger profiling_buffer_size.",
                                               consequence)});
}

void explainMissingTrace(Result& result, const Run& run)
{
    bool wasAsked = false;
    bool wasPrinted = false;
    for (const auto& pass : ethosState(run).passes) {
        wasAsked |= pass.kind == PassKind::Layers && !pass.inferences.empty();
        wasPrinted |= pass.inferences.hasTraces();
    }
    if (result.status == RunStatus::Running)
        return;
    if (wasPrinted)
        result.findings.push_back({finding::noTrace, Severity::Warning,
                                   "The delegate's traces are not one for each of the model's NPU operators, each with "
                                   "its cycle count, so there are no layers."});
    else if (wasAsked)
        result.findings.push_back(
            {finding::noTrace, Severity::Warning,
             "The delegate printed no trace, so there are no layers. Tracing takes BSP 6.1.22 or later."});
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
        std::ranges::copy(candidate.layer.operators, std::back_inserter(group.layer.operators));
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

/// An operation as a layer of its own, named as its node in the stream's graph is.
Layer layerFor(const Layer& operation, const NpuOperation& kernel)
{
    if (operation.type.empty())
        return {.name = operation.name};
    return {.name = fmt::format("{} {}", operation.type, operation.sequence + 1),
            .type = operation.type,
            .detail = kernel.describe()};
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
            partition.layers.push_back({map ? map->layers[source].asLayer() : layerFor(operation, kernels[kernel])});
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

/// An operator that cannot be looked into, as a single layer.
OpenedPartition asOneBlock(const Run& run, const NpuJob& job, const OperatorTraces& traced, const char* why)
{
    Layer block{.name = "NPU operator", .detail = why};
    if (!job.operators.empty() && std::cmp_less(job.operators.back(), run.model->nodes.size())) {
        const auto& last = run.model->nodes[static_cast<std::size_t>(job.operators.back())];
        block.name = last.name.empty() ? last.type : last.name;
        block.type = job.operators.size() == 1 ? last.type : formatCounted(job.operators.size(), "operator");
    }
    block.metrics.set(metric::opCycles, Value::measured(mean(traced.cycles)));
    return {.layers = {{std::move(block)}}};
}

/// Why an operator cannot be looked into; null if it can. `stream` is null where it is not known.
const char* whyOneBlock(const NpuJob& job, const OperatorTraces& traced, const CommandStream* stream)
{
    if (!job.operators.empty() && !job.partition)
        return "one block: the delegate compiled it";
    if (stream && stream->kernels().empty())
        return "one block: it computes nothing";
    if (!traced.traces.empty())
        return nullptr;
    return traced.hasOverflowed ? "one block: its trace did not fit" : "one block: it left no trace record";
}

/// Over the operators that were looked into.
struct TraceSummary {
    std::size_t count = 0;
    std::size_t opened = 0;
    double resolution = HUGE_VAL;
    int runAhead = 0;
    /// The cycles of the operators whose run-ahead is in doubt.
    double doubtfulCycles = 0;

    void add(const OperatorTraces& traced, const TracedCycles& cycles, bool knowsSizes)
    {
        count = std::max(count, traced.traces.size());
        ++opened;
        resolution = std::min(resolution, cycles.resolution);
        runAhead = std::max(runAhead, cycles.runAhead);
        doubtfulCycles += knowsSizes && cycles.isInDoubt ? mean(traced.cycles) : 0;
    }
};

/// Adds the metrics of what tracing cost, and returns a sentence on it; empty for a log.
std::string addTracingCost(Metrics& metrics, const Run& run, double cycles)
{
    const auto times = millisecondsOf(run, PassKind::Layers);
    if (times.empty())
        return {};
    metrics.set(metric::traceCycleOverhead, (cycles / metrics[metric::npuTotalCycles] - 1) * 100);
    metrics.set(metric::traceTimeOverhead, median(times) - metrics[metric::wallTimeP50]);
    const auto& time = metrics[metric::traceTimeOverhead];
    return fmt::format("Tracing changed the NPU's cycles by {} %{}.",
                       formatSigned(metrics[metric::traceCycleOverhead].orZero(), 1),
                       time ? fmt::format(" and the wall time by {} ms", formatSigned(*time, 2)) : "");
}

void describeTrace(Result& result, const Run& run, const std::vector<OperatorTraces>& operators,
                   const TraceSummary& summary)
{
    auto& metrics = result.metrics;
    double cycles = 0;
    for (const auto& traced : operators)
        cycles += mean(traced.cycles);
    std::vector<std::string> sentences;
    if (summary.opened > 0) {
        metrics.set(metric::traceCount, Value::measured(static_cast<double>(summary.count)));
        metrics.set(metric::traceResolution, {summary.resolution, Origin::Sampled});
        metrics.set(metric::traceRunAhead, {static_cast<double>(summary.runAhead), Origin::Estimated});
        sentences.push_back(fmt::format("Layers come from polling in {}, and resolve about {} cycles.",
                                        formatCounted(summary.count, "traced run"), formatNumber(summary.resolution)));
    }
    if (const auto blocks = operators.size() - summary.opened; blocks > 0)
        sentences.push_back(fmt::format("Polling cannot look into {} of {}, shown as one block{}.", blocks,
                                        formatCounted(operators.size(), "NPU operator"), blocks > 1 ? " each" : ""));
    sentences.push_back(addTracingCost(metrics, run, cycles));
    result.findings.push_back({finding::layersSampled, Severity::Info, joined(sentences, " ")});

    constexpr double leastShareThatMatters = 0.1;
    if (summary.doubtfulCycles < leastShareThatMatters * cycles)
        return;
    metrics.set(metric::traceRunAhead, Value::unavailable("the trace does not settle it"));
    result.findings.push_back(
        {finding::layersUncertain, Severity::Warning,
         "The NPU reads ahead of its work, and this trace does not settle which layer was running when, so cycles may "
         "have gone to a layer's neighbours. The total is sound. Before changing a layer, check it against Vela's "
         "estimate."});
}

} // namespace

std::vector<OpenedPartition> tracedPartitions(Result& result, const Run& run, const NpuProgram& program)
{
    auto work = delegatedWorkOf(run);
    if (work.extraOperators > 0 && work.jobs.empty())
        return {};
    const auto operators = tracesByOperator(run, work.jobs.size());
    if (operators.empty()) {
        explainMissingTrace(result, run);
        return {};
    }
    const auto isLost = [](const OperatorTraces& traced) { return traced.hasOverflowed && traced.traces.empty(); };
    if (std::ranges::all_of(operators, isLost)) {
        warnOfOverflow(result, "there are no layers");
        return {};
    }
    if (std::ranges::any_of(operators, isLost))
        warnOfOverflow(result, "some NPU operators have no layers");

    work.jobs.resize(operators.size());
    std::vector<OpenedPartition> partitions;
    TraceSummary summary;
    for (std::size_t index = 0; index < operators.size(); ++index) {
        const auto& job = work.jobs[index];
        const auto& traced = operators[index];
        const auto* known = job.partition && !program.streams.empty() ? &program.streams[*job.partition] : nullptr;
        if (const auto* why = whyOneBlock(job, traced, known)) {
            partitions.push_back(asOneBlock(run, job, traced, why));
        } else {
            const auto stream = known ? *known : streamOfPositions(traced.traces);
            const auto cycles = attributeCycles(stream, traced.traces);
            partitions.push_back(openPartition(run, stream, cycles, program.map, job.partition.value_or(index)));
            summary.add(traced, cycles, known != nullptr);
        }
        if (!job.operators.empty())
            partitions.back().node = job.operators.front();
    }
    describeTrace(result, run, operators, summary);
    if (!program.map && summary.opened > 0) {
        result.findings.push_back({finding::layersUnnamed, Severity::Info,
                                   program.streams.empty()
                                       ? "Without the model, layers are only positions in its command stream. Give the "
                                         "compiled model (--layer-info)."
                                       : "A compiled model keeps no layer names. Give the original model or Vela's "
                                         "debug database to get them."});
    }
    return partitions;
}

} // namespace npuscope
