#include "core/accelerators/ethos/prediction.h"

#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/state.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace npuscope {
namespace {

/// What the Cortex-A does for one inference.
struct HostWork {
    double partitions = 1;
    /// Values converted at the model's inputs and outputs, and values that other operators pass over.
    double convertedValues = 0;
    double otherValues = 0;
    /// Why there may be more than this; empty when it is all.
    std::string whyIncomplete;
};

double valuesIn(const std::vector<int>& shape)
{
    double count = 1;
    for (const int size : shape)
        count *= std::max(size, 1);
    return count;
}

/// The most values that the operator reads from one tensor or writes to one.
double valuesPassedBy(const NodeInfo& node, const ModelInfo& model)
{
    double most = valuesIn(node.outputShape);
    for (const auto& input : node.inputs)
        most = std::max(most, valuesIn(input.shape));
    // A node's shape is that of its first output, which of a partition's many need not be the one that is read.
    for (const int producer : node.producers) {
        if (producer >= 0 && std::cmp_less(producer, model.nodes.size()) && !model.runsOnNpu(producer))
            most = std::max(most, valuesIn(model.nodes[static_cast<std::size_t>(producer)].outputShape));
    }
    return most;
}

HostWork hostWorkOf(const ModelInfo& compiled)
{
    constexpr std::array<std::string_view, 3> conversions{"QUANTIZE", "DEQUANTIZE", "CAST"};
    constexpr std::array<std::string_view, 4> relabellings{"RESHAPE", "SQUEEZE", "EXPAND_DIMS", "SHAPE"};
    constexpr std::size_t mostNamed = 4;
    HostWork work{.partitions = static_cast<double>(compiled.partitions.size())};
    std::set<std::string> types;
    std::size_t others = 0;
    for (std::size_t index = 0; index < compiled.nodes.size(); ++index) {
        const auto& node = compiled.nodes[index];
        if (compiled.runsOnNpu(static_cast<int>(index)) || std::ranges::count(relabellings, node.type) > 0)
            continue;
        if (std::ranges::count(conversions, node.type) > 0) {
            (isAtEdge(node, compiled) ? work.convertedValues : work.otherValues) += valuesIn(node.outputShape);
            continue;
        }
        work.otherValues += valuesPassedBy(node, compiled);
        types.insert(printable(node.type));
        ++others;
    }
    if (others == 0)
        return work;
    std::vector<std::string> named(types.begin(), types.end());
    if (named.size() > mostNamed) {
        named.resize(mostNamed);
        named.emplace_back("others");
    }
    work.whyIncomplete =
        fmt::format("Vela leaves {} to the CPU ({}), where each is counted as one pass over its values",
                    formatCounted(others, "operator"), joined(named, ", "));
    return work;
}

HostWork hostWorkOf(const Result& result, const Run& run)
{
    if (run.model && run.model->isCompiled())
        return hostWorkOf(*run.model);
    const auto& onCpu = result.metrics[metric::cpuOperators];
    if (onCpu && *onCpu == 0)
        return {};
    return {.whyIncomplete = "without the compiled model, it is not known how much work stays on the CPU"};
}

/// Vela's figures must be for the chip that the constants were fitted on: its NPU, clock, memories and their use.
bool isCompiledFor(const Chip& chip, const Result& result, const EthosState& state)
{
    const auto& npu = result.npu;
    if (state.npuId != chip.npu.id || npu.externalMemory != chip.npu.externalMemory
        || npu.ddrBytesPerCycle.orZero() != chip.npu.ddrBytesPerCycle.orZero()
        || npu.sramBytesPerCycle.orZero() != chip.npu.sramBytesPerCycle.orZero())
        return false;
    const auto& summary = state.compilation.summary;
    if (!summary)
        return true;
    // The console rounds the SRAM's use to 10 bytes.
    constexpr double roundingBytes = 16;
    return summary->metrics[metric::npuClock].orZero() == chip.assumedClockHzByDriveMode.front()
        && summary->metrics[metric::sramMemoryUsed].orZero() <= static_cast<double>(chip.sramBytes) + roundingBytes
        && !contains(lowered(summary->memoryMode), "shared_sram");
}

/// The weights lie in DDR, and each is read at least once. Vela's files state their amount in different ways.
double weightReadCycles(const Metrics& vela, const Result& result)
{
    const double bytes = std::max({vela[std::string("dram_weight_read_bytes")].orZero(),
                                   vela[std::string("total_npu_encoded_weights")].orZero(),
                                   result.metrics[metric::modelWeightMemory].orZero()});
    return bytes / result.npu.ddrBytesPerCycle.orZero();
}

/// `vela` holds the compiler's figures. The result has the metrics of a prediction, or `predicted_wall_time` with the
/// reason why there is none.
Metrics predict(const Metrics& vela, const HostWork& work, const Result& result)
{
    const auto& constants = imx93().prediction;
    const auto& clock = result.metrics[metric::npuClock];
    const auto timeOfCycle = clock ? 1000 / clock.asConversionFactor()
                                   : result.metrics[metric::npuTime] / result.metrics[metric::npuTotalCycles];
    Metrics metrics;
    if (!vela[metric::npuCycles] || !timeOfCycle) {
        metrics.set(metric::predictedWallTime,
                    Value::unavailable("it takes Vela's computing cycles and its clock, which its summary has"));
        return metrics;
    }
    const double weightCycles = weightReadCycles(vela, result);
    const auto onNpu = Value(std::max(*vela[metric::npuCycles], weightCycles), Origin::Estimated) * timeOfCycle;
    const double timeOfValue = constants.nanosecondsPerValue / 1e6;
    const Value converting(work.convertedValues * timeOfValue, Origin::Estimated);
    const auto onHost =
        converting + work.otherValues * timeOfValue + work.partitions * constants.millisecondsPerPartition;
    const auto wall = onNpu + onHost;
    metrics.set(metric::predictedWallTime, wall);
    metrics.set(metric::predictedWallTimeLow,
                wall * std::max(1 / constants.spread, (weightCycles * timeOfCycle / wall).orZero()));
    metrics.set(metric::predictedWallTimeHigh,
                work.whyIncomplete.empty() ? wall * constants.spread : Value::unavailable("the prediction is a floor"));
    metrics.set(metric::predictedNpuTime, onNpu);
    metrics.set(metric::predictedHostTime, onHost);
    if (work.convertedValues > 0)
        metrics.set(metric::predictedConversionTime, converting);
    return metrics;
}

void addToEstimate(Result& result, const Run& run)
{
    if (!isCompiledFor(imx93(), result, ethosState(run))) {
        result.metrics.set(metric::predictedWallTime,
                           Value::unavailable("wall times are predicted only for the i.MX 93's NPU and memories"));
        return;
    }
    const auto work = hostWorkOf(result, run);
    for (const auto& metric : predict(result.metrics, work, result))
        result.metrics.set(metric);
    if (result.isPredicted() && !work.whyIncomplete.empty())
        result.findings.push_back(
            {finding::predictionIsFloor, Severity::Info,
             fmt::format("The predicted time is a floor: {}. Measure the model on a board for its whole time.",
                         work.whyIncomplete)});
}

void addToMeasurement(Result& result, const Run& run)
{
    const auto& state = ethosState(run);
    const auto& summary = state.compilation.summary;
    if (!summary || !result.metrics[metric::wallTimeMean] || !isCompiledFor(imx93(), result, state))
        return;
    const auto predicted = predict(summary->metrics, hostWorkOf(result, run), result);
    if (!predicted[metric::predictedWallTime])
        return;
    for (const auto name : {metric::predictedWallTime, metric::predictedWallTimeLow, metric::predictedWallTimeHigh})
        result.metrics.set(name, predicted[name]);
}

} // namespace

void addPrediction(Result& result, const Run& run)
{
    if (run.source == RunSource::Estimate && result.metrics[metric::totalCycles])
        addToEstimate(result, run);
    else if (run.source == RunSource::Board)
        addToMeasurement(result, run);
}

} // namespace npuscope
