#include "core/analysis/model/utilization.h"

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

/// The metrics of one of the NPU's two memory ports.
struct Port {
    MetricName readBeats;
    MetricName writtenBeats;
    MetricName readBytes;
    MetricName writtenBytes;
    MetricName bandwidth;
    MetricName utilization;
    Value NpuSpec::*peak;
};

constexpr Port sramPort{metric::axi0ReadBeats,      metric::axi0WrittenBeats, metric::axi0ReadBytes,
                        metric::axi0WriteBytes,     metric::sramBandwidth,    metric::sramUtilization,
                        &NpuSpec::sramBytesPerCycle};
constexpr Port ddrPort{metric::axi1ReadBeats,     metric::axi1WrittenBeats, metric::axi1ReadBytes,
                       metric::axi1WriteBytes,    metric::ddrBandwidth,     metric::ddrUtilization,
                       &NpuSpec::ddrBytesPerCycle};

Value busyShare(const Metrics& metrics)
{
    const auto& idle = metrics[metric::npuIdleCycles];
    const auto& all = metrics[metric::npuCycle];
    const auto& active = metrics[metric::npuActiveCycles];
    if (!active && all)
        return (all - idle) / all * 100;
    return active / (active + idle) * 100;
}

void addPortMetrics(Metrics& metrics, const Port& port, const NpuSpec& npu)
{
    const auto beatBytes = npu.beatBytes.asConversionFactor();
    if (!metrics[port.readBytes])
        metrics.set(port.readBytes, metrics[port.readBeats] * beatBytes);
    if (!metrics[port.writtenBytes])
        metrics.set(port.writtenBytes, metrics[port.writtenBeats] * beatBytes);
    const auto bytes = metrics[port.readBytes] + metrics[port.writtenBytes];
    metrics.set(port.bandwidth, bytes / metrics[metric::npuTime] / 1e6);
    metrics.set(port.utilization,
                bytes / metrics[metric::npuTotalCycles] / (npu.*port.peak).asConversionFactor() * 100);
}

/// The metrics that are named for DDR have values only where AXI1 is known to lead to it.
void addAxi1Metrics(Metrics& metrics, const NpuSpec& npu)
{
    addPortMetrics(metrics, ddrPort, npu);
    if (npu.externalMemory == ExternalMemory::Ddr || !metrics[ddrPort.readBytes])
        return;
    metrics.set(metric::axi1Bandwidth, metrics[ddrPort.bandwidth]);
    for (const auto name : {ddrPort.bandwidth, ddrPort.utilization})
        metrics.set(name, Value::unavailable("AXI1 is not known to lead to DDR"));
}

/// Only Vela tells of flash. Its access cycles follow from the peak that it was given.
void addFlashUtilization(Metrics& metrics, const Value& cycles, const NpuSpec& npu)
{
    const auto& onChip = metrics[metric::onChipFlashAccessCycles];
    const auto& offChip = metrics[metric::offChipFlashAccessCycles];
    const auto share = (!offChip || onChip.orZero() > *offChip ? onChip : offChip) / cycles * 100;
    if (share && npu.externalMemory == ExternalMemory::Flash)
        metrics.set(metric::flashUtilization, share);
}

/// A port's rate without its writes is a lower bound: enough to show that it is the limit, not that it is not.
double leastUtilization(const Metrics& metrics, const Port& port, const NpuSpec& npu)
{
    if (const auto& utilization = metrics[port.utilization])
        return *utilization;
    return (metrics[port.readBytes] / metrics[metric::npuTotalCycles] / (npu.*port.peak) * 100).orZero();
}

} // namespace

void addDerivedMetrics(Result& result)
{
    auto& metrics = result.metrics;
    const auto cycles = metrics[metric::npuTotalCycles];
    const auto wall = metrics[metric::wallTimeMean];
    if (!metrics[metric::npuTime])
        metrics.set(metric::npuTime, cycles / metrics[metric::npuClock].asConversionFactor() * 1000);
    if (!metrics[metric::inferencesPerSecond])
        metrics.set(metric::inferencesPerSecond,
                    1000 / (result.source == RunSource::Board ? wall : result.headlineTime()));
    metrics.set(metric::hostOverhead, wall - metrics[metric::npuTime]);
    metrics.set(metric::hostOverheadShare, metrics[metric::hostOverhead] / wall * 100);
    metrics.set(metric::npuBusyShare, busyShare(metrics));
    metrics.set(metric::macUtilization,
                1 / cycles * metrics[metric::macCount] / metrics[metric::macsPerCycle].asConversionFactor() * 100);
    if (const auto active = metrics[metric::npuMacActive])
        metrics.set(metric::macActiveShare, active / cycles * 100);
    if (result.source == RunSource::Board || result.source == RunSource::Log)
        metrics.set(metric::estimateError, (metrics[metric::totalCycles] / cycles - 1) * 100);
    const auto pixels = result.model ? inputPixels(*result.model) : std::nullopt;
    metrics.set(metric::cyclesPerInputPixel,
                cycles / (pixels ? Value::measured(*pixels) : Value::unavailable("no input is known to be an image")));
    metrics.set(metric::axiReadRatio, metrics[sramPort.readBeats] / metrics[ddrPort.readBeats]);
    addPortMetrics(metrics, sramPort, result.npu);
    addAxi1Metrics(metrics, result.npu);
    addFlashUtilization(metrics, Value(metrics[metric::totalCycles]), result.npu);
}

void addLayerUtilization(Metrics& metrics, const Value& macsPerCycle, const NpuSpec& npu)
{
    const auto cycles = metrics[metric::opCycles];
    const auto setShare = [&](MetricName name, const Value& busyCycles) {
        if (const auto share = busyCycles / cycles * 100)
            metrics.set(name, share);
    };
    // An estimate gives the cycles for which a memory is busy, and so the bytes that it could have moved in them.
    const auto peak = npu.ddrBytesPerCycle.asConversionFactor();
    const auto ddrCycles = metrics[metric::dramAccessCycles];
    if (ddrCycles && peak)
        metrics.set(metric::ddrBytes, ddrCycles * peak);
    setShare(metric::macUtilization, metrics[metric::macCount] / macsPerCycle.asConversionFactor());
    if (npu.externalMemory == ExternalMemory::Ddr)
        setShare(metric::ddrUtilization, ddrCycles ? ddrCycles : metrics[metric::ddrBytes] / peak);
    setShare(metric::sramUtilization, metrics[metric::sramAccessCycles]);
    addFlashUtilization(metrics, cycles, npu);
}

std::vector<ImpossibleFigure> impossibleFigures(const Metrics& metrics, const NpuSpec& npu)
{
    // Anything less is shown as 100.0 %.
    constexpr double leastImpossible = 100.05;
    const std::array<std::pair<const char*, double>, 5> uses{
        {{"MAC use", metrics[metric::macUtilization].orZero()},
         {"MAC activity", metrics[metric::macActiveShare].orZero()},
         {"SRAM use", leastUtilization(metrics, sramPort, npu)},
         {"DDR use", leastUtilization(metrics, ddrPort, npu)},
         {"flash use", metrics[metric::flashUtilization].orZero()}}};
    std::vector<ImpossibleFigure> figures;
    for (const auto& [name, percent] : uses) {
        if (percent >= leastImpossible)
            figures.push_back({name, percent});
    }
    return figures;
}

Limit judgeLimit(const Metrics& metrics, const NpuSpec& npu)
{
    if (!impossibleFigures(metrics, npu).empty())
        return Limit::Unknown;
    constexpr double saturatedPercent = 50;
    const double mac = metrics[metric::macUtilization].orZero();
    const double ddr = leastUtilization(metrics, ddrPort, npu);
    const double flash = metrics[metric::flashUtilization].orZero();
    const double most = std::max({mac, ddr, flash, leastUtilization(metrics, sramPort, npu)});
    const bool isAxi1Judged = metrics[metric::ddrUtilization] || metrics[metric::flashUtilization];
    if (most < saturatedPercent)
        return isAxi1Judged && metrics[metric::macUtilization] ? Limit::UnderUsed : Limit::Unknown;
    if (most == mac)
        return Limit::Compute;
    if (most == flash)
        return Limit::Flash;
    return most == ddr ? Limit::Ddr : Limit::Sram;
}

} // namespace npuscope
