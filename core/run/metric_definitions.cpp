#include "core/run/metric_definitions.h"

#include "core/accelerators/accelerator.h"
#include "core/run/counter_set.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace npuscope {
namespace {

std::vector<MetricDefinition> ownDefinitions()
{
    return {
        {metric::samples, "count", 0, "Runs", "Timed inferences of the latency pass, without warm-up."},
        {metric::wallTimeMean, "ms", 3, "Mean",
         "Mean time of one inference call, with no counters or tracing switched on."},
        {metric::wallTimeP50, "ms", 3, "p50", "Median time of one inference."},
        {metric::wallTimeP95, "ms", 3, "p95", "95 % of inferences took this long or less."},
        {metric::wallTimeMin, "ms", 3, "Min", "The fastest inference."},
        {metric::wallTimeMax, "ms", 3, "Max", "The slowest inference."},
        {metric::wallTimeStddev, "ms", 3, "Std dev", "Sample standard deviation of the inference time."},
        {metric::predictedWallTime, "ms", 3, "Predicted",
         "The time of one inference call that a board is expected to take, on the NPU and on the host."},
        {metric::predictedWallTimeLow, "ms", 3, "Predicted low", "The least that a board is expected to take."},
        {metric::predictedWallTimeHigh, "ms", 3, "Predicted high",
         "The most that a board is expected to take. A prediction that is only a floor has none."},
        {metric::predictedNpuTime, "ms", 3, "Predicted on NPU",
         "The compiler's computing cycles, or the time to read the weights if that is longer."},
        {metric::predictedHostTime, "ms", 3, "Predicted on host",
         "A call to the NPU for each partition, and a pass over the values of each CPU operator."},
        {metric::predictedConversionTime, "ms", 3, "Predicted conversions",
         "The part of the host's predicted time that converts the model's inputs and outputs."},
        {metric::predictionError, "%", 1, "Prediction error",
         "How far the predicted time lies above the measured mean."},
        {metric::inferencesPerSecond, "inferences/s", 1, "FPS ceiling",
         "1000 / mean time: the rate if nothing but this model ran. It is not an application's frame rate."},
        {metric::compileTime, "ms", 0, "Compilation",
         "The one inference in which the delegate compiled the model, in a process of its own."},
        {metric::loadTime, "ms", 1, "Load",
         "From opening the model to allocated tensors; the median over the processes."},
        {metric::firstInferenceTime, "ms", 3, "First run",
         "The first inference after loading; the median over the processes."},
        {metric::npuClock, "Hz", 0, "NPU clock", "The clock that turns cycles into time."},
        {metric::npuTotalCycles, "cycles", 0, "NPU cycles",
         "The NPU's cycle counter per inference, firmware set-up included."},
        {metric::npuCyclesStddev, "cycles", 0, "NPU cycles, std dev",
         "Sample standard deviation of the cycle counter between inferences."},
        {metric::npuTime, "ms", 3, "NPU time", "NPU cycles / NPU clock."},
        {metric::hostOverhead, "ms", 3, "Host",
         "Mean time less NPU time: CPU nodes, copies, driver and messaging. The two come from different passes."},
        {metric::hostOverheadShare, "%", 1, "Host share", "Host overhead / mean time."},
        {metric::npuBusyShare, "%", 2, "NPU busy",
         "Active / (active + idle). It says that the NPU had a job, not that it was efficient: stalls count as "
         "active."},
        {metric::macCount, "count", 0, "MACs", "Multiply-accumulates per inference."},
        {metric::macUtilization, "%", 1, "MAC use",
         "MACs / (MACs per cycle × cycles): how much of the NPU's arithmetic did useful work."},
        {metric::cyclesPerInputPixel, "cycles", 0, "Cycles/pixel", "NPU cycles / (input height × width)."},
        {metric::axiReadRatio, "ratio", 2, "AXI0/AXI1",
         "AXI0 read beats / AXI1 read beats. It says where data came from, not what limits the model."},
        {metric::axi0ReadBytes, "bytes", 0, "SRAM read",
         "AXI0 read beats × the NPU's beat size; an upper bound on useful bytes."},
        {metric::axi1ReadBytes, "bytes", 0, "Read through AXI1",
         "AXI1 read beats × the NPU's beat size; an upper bound on useful bytes."},
        {metric::axi0WriteBytes, "bytes", 0, "SRAM written", "AXI0 write beats × the NPU's beat size."},
        {metric::axi1WriteBytes, "bytes", 0, "Written through AXI1", "AXI1 write beats × the NPU's beat size."},
        {metric::sramBandwidth, "GB/s", 2, "SRAM rate", "SRAM bytes read and written / NPU time."},
        {metric::ddrBandwidth, "GB/s", 2, "DDR rate", "DDR bytes read and written / NPU time."},
        {metric::axi1Bandwidth, "GB/s", 2, "AXI1 rate", "Bytes read and written through AXI1 / NPU time."},
        {metric::sramUtilization, "%", 1, "SRAM use", "SRAM traffic against the system's peak."},
        {metric::ddrUtilization, "%", 1, "DDR use",
         "DDR traffic against the system's peak, from the chip's vendor or from Vela's summary."},
        {metric::flashUtilization, "%", 1, "Flash use",
         "Cycles for which Vela expects the flash to be busy / all its cycles."},
        {metric::modelSize, "bytes", 0, "File size", "Size of the model file that ran."},
        {metric::externalWeightSize, "bytes", 0, "Weights beside it",
         "The weights that an ONNX model keeps in other files. They are not in its file size."},
        {metric::nodeCount, "count", 0, "Nodes", "Operators in the model's main subgraph."},
        {metric::npuNodeCount, "count", 0, "NPU nodes",
         "Operators that run on the NPU. One ethos-u operator holds many layers."},
        {metric::modelWeightMemory, "bytes", 0, "Weights",
         "Encoded weights and constants. They are fetched on every inference."},
        {metric::arenaSize, "bytes", 0, "Arena", "Working memory for inputs, outputs and feature maps."},
        {metric::sramUsage, "bytes", 0, "SRAM", "Working memory in the NPU's SRAM cache."},
        {metric::npuOperators, "count", 0, "NPU operators",
         "The compiler's count of what it gave the NPU, in all subgraphs and after splitting some operators."},
        {metric::cpuOperators, "count", 0, "CPU operators",
         "The compiler's count of what it left to the CPU, in all subgraphs."},
        {metric::layerCycleSum, "cycles", 0, "Layer cycles", "The cycles of all NPU layers, added up."},
        {metric::totalCycles, "cycles", 0, "Vela cycles", "Vela's estimate of the NPU cycles of one inference."},
        {metric::macsPerCycle, "count", 0, "MACs a cycle",
         "The most multiply-accumulates that the NPU can do in a cycle."},
        {metric::macActiveShare, "%", 1, "MAC active",
         "Cycles in which the MAC array worked at all, however few of its lanes, / NPU cycles."},
        {metric::estimatedCycles, "cycles", 0, "Vela cycles", "Vela's estimate for the layer."},
        {metric::estimateExcess, "cycles", 0, "Vela − measured", "Estimated less measured cycles."},
        {metric::estimateError, "%", 1, "Vela error", "How far Vela's estimate lies above the measured cycles."},
        {metric::ddrBytes, "bytes", 0, "DDR traffic",
         "For a traced layer, its weights and feature maps in DDR, each counted once. For an estimated one, Vela's DDR "
         "access cycles × the system's peak."},
        {metric::npuCycles, "cycles", 0, "Computing", "Cycles for which Vela expects the NPU to compute."},
        {metric::nnMacs, "operations", 0, "Vela MACs", "Vela's count of multiply-accumulates, which includes pooling."},
        {"total_npu_encoded_weights", "bytes", 0, "Encoded weights", "The weights as Vela has compressed them."},
        {metric::traceCount, "count", 0, "Traces", "Traced inferences that the layers are averaged over."},
        {metric::traceResolution, "cycles", 0, "Trace resolution",
         "The shortest distance between two polls. Layers briefer than this are grouped."},
        {metric::traceRunAhead, "count", 0, "QREAD run-ahead",
         "Operations by which QREAD was taken to lead execution: whichever of 0, 1 and 2 fits the operations' sizes "
         "best."},
        {metric::traceCycleOverhead, "%", 2, "Tracing cost, cycles", "NPU cycles with tracing, against those without."},
        {metric::traceTimeOverhead, "ms", 3, "Tracing cost, time", "Median wall time with tracing, less that without."},
        {metric::nodePassTime, "ms", 3, "Time with node timing",
         "Mean time of one inference in the nodes pass, which the nodes' times are parts of."},
        {metric::observationCost, "ms", 3, "Cost of observing",
         "How much longer an inference took while its nodes were timed. It is no part of the model's time."},
        {metric::headlineTime, "ms", 3, "Of the headline", "The part's time within the run's one headline time."},
        {metric::headlineShare, "%", 1, "Share of the headline", "The part's share of the run's one headline time."},
        {metric::time, "ms", 3, "Time", "Mean time per inference, or per frame for a stage."},
        {metric::share, "%", 1, "Share",
         "Part of the whole model, or of its parts' sum where that is more; for a stage, of the frame."},
        {metric::opCycles, "cycles", 0, "Cycles", "NPU cycles per inference."},
        {metric::cumulativeShare, "%", 1, "Cumulative", "The share of this part and of all heavier ones."},
        {metric::layerIndex, "count", 0, "Index", "The layer's index in its TIDL subgraph, as the runtime prints it."},
        {metric::kernelCycles, "cycles", 0, "Kernel cycles",
         "The part of a C7x layer's cycles spent in its compute kernel."},
        {metric::networkCycles, "cycles", 0, "Network cycles",
         "TIDL's own total, which some versions print above a table."},
        {metric::subgraphCount, "count", 0, "Subgraphs",
         "Parts of the model that run on the C7x. Each costs a message and two copies."},
        {metric::copyInTime, "ms", 3, "Copy in", "Copying a subgraph's inputs into memory that the C7x shares."},
        {metric::processTime, "ms", 3, "Processing", "From asking the C7x to run a subgraph until its answer."},
        {metric::copyOutTime, "ms", 3, "Copy out", "Copying a subgraph's outputs back."},
        {metric::systemDdrBytes, "bytes", 0, "DDR, system-wide",
         "Bytes that the DDR controller read and wrote meanwhile, for the C7x and for everything else."},
        {metric::publishedTime, "ms", 2, "Published",
         "A published time of this zoo model on this SoC. The findings give its source and method."},
        {metric::cpuLoad, "%", 1, "CPU load",
         "Mean load of all the processor's cores; for a model, during its timed inferences."},
        {metric::c7xLoad, "%", 1, "C7x load",
         "Mean load of the busiest C7x; for a model, during its timed inferences."},
        {metric::systemDdrBandwidth, "MB/s", 0, "DDR rate, system-wide",
         "Mean rate of all reads and writes; for a model, during its timed inferences."},
        {metric::temperatureMax, "°C", 1, "Hottest",
         "The highest reading of any thermal zone while the board was sampled."},
        {metric::calls, "count", 1, "Calls", "Calls per frame, averaged over skipped frames."},
        {metric::frameTime, "ms", 3, "Frame", "1000 / observed frame rate."},
        {metric::frames, "count", 0, "Frames", "Whole frames that were traced, or buffers that left the pad."},
        {metric::frameTimeP50, "ms", 3, "Median frame", "Half of the frames took this long or less."},
        {metric::frameTimeP95, "ms", 3, "p95 frame", "95 % of the frames took this long or less."},
        {metric::frameTimeMax, "ms", 3, "Worst frame", "The longest frame."},
        {metric::callTime, "ms", 3, "A call", "Mean time of one call in the application."},
        {metric::benchTime, "ms", 3, "Alone", "Mean time of one inference when the model is measured alone."},
        {metric::gain, "ms", 2, "Gain", "How much shorter the frame would be."},
        {metric::savedTime, "ms", 3, "Saved", "The original's time less the variant's, for one inference."},
        {metric::savedShare, "%", 1, "Share saved", "The time saved / the original's time."},
        {metric::savedFrameTime, "ms", 3, "Saved a frame", "The time saved in all of a frame's calls of the model."},
        {metric::sampleRate, "samples/s", 0, "Stack samples", "How often the stack of the frames' thread was read."},
        {metric::sourceFps, "frames/s", 1, "Source FPS", "The nominal rate of the camera or the file."},
        {metric::latency, "ms", 3, "Inside", "Mean time from a buffer entering the element until it leaves this pad."},
        {metric::latencyP95, "ms", 3, "Inside, p95", "95 % of the buffers were inside for this long or less."},
        {metric::interval, "ms", 2, "Interval",
         "Mean time between two buffers leaving the pad. It is pacing, not work."},
        {metric::endToEndLatency, "ms", 2, "End to end", "Mean time from the source to the sink."},
        {metric::branchFps, "frames/s", 1, "Branch FPS", "The rate of the busiest thread, behind a leaky queue."},
        {metric::branchFrameTime, "ms", 3, "Branch frame", "The period of the busiest thread, behind a leaky queue."},
        {metric::threadTime, "ms", 3, "Thread time",
         "The work of one streaming thread's elements per frame; of a run, that of its busiest thread."},
        {metric::inferenceTime, "ms", 3, "Inference",
         "Mean time of the model alone, as the application printed it. It is not a frame time."},
        {metric::modelTime, "ms", 3, "Models", "All model calls of one frame."},
        {metric::modelShare, "%", 1, "Model share", "Model time / frame time."},
        {metric::stageTime, "ms", 3, "Other stages", "All stages of one frame but its models."},
        {metric::unattributedTime, "ms", 3, "Not attributed", "The whole less its known parts."},
        {metric::unattributedShare, "%", 1, "Share not attributed", "Time not attributed / frame time."},
        {metric::frameBudget, "ms", 2, "Budget", "1000 / target frame rate."},
        {metric::fps, "frames/s", 1, "FPS",
         "The rate of an application, or of the buffers that leave a pad. A camera limits it; a file may not."},
    };
}

/// Vela gives the same figures for each kind of memory.
std::vector<MetricDefinition> velaMemoryDefinitions()
{
    const std::vector<std::pair<std::string, std::string>> memories{
        {"sram", "SRAM"}, {"dram", "DRAM"}, {"on_chip_flash", "On-chip flash"}, {"off_chip_flash", "Off-chip flash"}};
    const std::vector<MetricDefinition> figures{
        {"_access_cycles", "cycles", 0, " access", "Cycles for which Vela expects this memory to be busy."},
        {"_memory_used", "bytes", 0, " used", "How much of this memory the compiled model takes up."},
        {"_total_bytes", "bytes", 0, " traffic", "All bytes that Vela expects an inference to move to and from it."},
        {"_feature_map_read_bytes", "bytes", 0, ", feature maps read", "Per inference, as Vela expects."},
        {"_feature_map_write_bytes", "bytes", 0, ", feature maps written", "Per inference, as Vela expects."},
        {"_weight_read_bytes", "bytes", 0, ", weights read", "Per inference, as Vela expects."},
        {"_weight_write_bytes", "bytes", 0, ", weights written", "Per inference, as Vela expects."}};
    std::vector<MetricDefinition> definitions;
    for (const auto& [prefix, label] : memories) {
        for (const auto& figure : figures)
            definitions.push_back(
                {prefix + figure.name, figure.unit, figure.decimals, label + figure.label, figure.meaning});
    }
    return definitions;
}

std::map<std::string, MetricDefinition, std::less<>> allDefinitions()
{
    std::map<std::string, MetricDefinition, std::less<>> definitions;
    for (const auto& definition : ownDefinitions())
        definitions[definition.name] = definition;
    for (const auto& definition : velaMemoryDefinitions())
        definitions[definition.name] = definition;
    for (const auto& event : selectableCounters().events)
        definitions[event.metric] = {event.metric, event.unit, 0, event.label, event.meaning};
    return definitions;
}

/// "npu_unnamed_counter_0" becomes "NPU unnamed counter 0".
std::string labelFromName(std::string_view name)
{
    std::string label(name);
    std::ranges::replace(label, '_', ' ');
    if (label.starts_with("npu "))
        label.replace(0, 3, "NPU");
    if (!label.empty() && label[0] >= 'a' && label[0] <= 'z')
        label[0] = static_cast<char>(label[0] - 'a' + 'A');
    return label;
}

std::string formatNumberOf(const Metric& metric)
{
    const double number = *metric.value;
    if (metric.unit == "bytes")
        return formatBytes(number);
    if (metric.unit == "Hz")
        return formatFrequency(number);
    const auto definition = definitionOf(metric.name);
    if (definition.unit.empty())
        return number == std::round(number) ? formatNumber(number) : formatBrief(number);
    // A tiny model's time is not zero.
    return definition.unit == "ms" && number > 1e-6 && number < 0.0005 ? formatNumber(number, 4)
                                                                       : formatNumber(number, definition.decimals);
}

} // namespace

MetricDefinition definitionOf(std::string_view name)
{
    static const auto definitions = allDefinitions();
    const auto found = definitions.find(name);
    return found == definitions.end() ? MetricDefinition{.name = std::string(name), .label = labelFromName(name)}
                                      : found->second;
}

MetricDefinition definitionOf(std::string_view name, ExternalMemory memory)
{
    static const std::map<std::pair<std::string_view, ExternalMemory>, const char*> labels{
        {{metric::axi1ReadBytes, ExternalMemory::Ddr}, "DDR read"},
        {{metric::axi1WriteBytes, ExternalMemory::Ddr}, "DDR written"},
        {{metric::axi1ReadBytes, ExternalMemory::Flash}, "Flash read"},
        {{metric::axi1WriteBytes, ExternalMemory::Flash}, "Flash written"},
        {{metric::axi1Bandwidth, ExternalMemory::Flash}, "Flash rate"}};
    auto definition = definitionOf(name);
    if (const auto found = labels.find({name, memory}); found != labels.end())
        definition.label = found->second;
    return definition;
}

std::string memoryName(ExternalMemory memory)
{
    if (memory == ExternalMemory::Unknown)
        return "AXI1";
    return memory == ExternalMemory::Ddr ? "DDR" : "flash";
}

std::string formatValue(const Metric& metric)
{
    return metric.value ? formatNumberOf(metric) + (metric.value.restsOnAssumedClock() ? "*" : "") : "—";
}

std::string formatWithUnit(const Metric& metric)
{
    const auto& unit = metric.unit;
    if (!metric.value || unit.empty() || unit == "bytes" || unit == "Hz" || unit == "count" || unit == "ratio")
        return formatValue(metric);
    return formatNumberOf(metric) + " " + unit + (metric.value.restsOnAssumedClock() ? "*" : "");
}

std::string briefTime(const Value& milliseconds)
{
    return milliseconds ? formatBrief(*milliseconds) + (milliseconds.restsOnAssumedClock() ? " ms*" : " ms") : "—";
}

std::string briefShare(const Value& percent)
{
    return percent ? formatNumber(*percent, *percent < 10 ? 1 : 0) + " %" : "—";
}

} // namespace npuscope
