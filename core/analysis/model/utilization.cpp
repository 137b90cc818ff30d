#include "core/analysis/model/utilization.h"

#include <algorithm>

namespace npuscope {
namespace {

/// The metrics of one of the NPU's two memory ports.
struct Port {
    const char* readBeats;
    const char* writtenBeats;
    const char* readBytes;
    const char* writtenBytes;
    const char* bandwidth;
    const char* utilization;
    Value NpuSpec::*peak;
};

constexpr Port sramPort{"npu_axi0_rd_data_beat_received",
                        "npu_axi0_wr_data_beat_written",
                        "axi0_read_bytes",
                        "axi0_write_bytes",
                        "sram_bandwidth",
                        "sram_utilization",
                        &NpuSpec::sramBytesPerCycle};
constexpr Port ddrPort{"npu_axi1_rd_data_beat_received",
                       "npu_axi1_wr_data_beat_written",
                       "axi1_read_bytes",
                       "axi1_write_bytes",
                       "ddr_bandwidth",
                       "ddr_utilization",
                       &NpuSpec::ddrBytesPerCycle};

Value busyShare(const Metrics& metrics)
{
    const auto& idle = metrics["npu_idle_cycles"];
    const auto& all = metrics["npu_cycle"];
    const auto& active = metrics["npu_active_cycles"];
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
    metrics.set(port.bandwidth, bytes / metrics["npu_time"] / 1e6);
    metrics.set(port.utilization, bytes / metrics["npu_total_cycles"] / (npu.*port.peak).asConversionFactor() * 100);
}

/// A port's rate without its writes is a lower bound: enough to show that it is the limit, not that it is not.
double leastUtilization(const Metrics& metrics, const Port& port, const NpuSpec& npu)
{
    if (const auto& utilization = metrics[port.utilization])
        return *utilization;
    return (metrics[port.readBytes] / metrics["npu_total_cycles"] / (npu.*port.peak) * 100).orZero();
}

} // namespace

void addDerivedMetrics(Result& result)
{
    auto& metrics = result.metrics;
    const auto cycles = metrics["npu_total_cycles"];
    const auto wall = metrics["wall_time_mean"];
    if (!metrics["npu_time"])
        metrics.set("npu_time", cycles / metrics["npu_clock"].asConversionFactor() * 1000);
    if (!metrics["inferences_per_second"])
        metrics.set("inferences_per_second", 1000 / (result.source == RunSource::Board ? wall : result.headlineTime()));
    metrics.set("host_overhead", wall - metrics["npu_time"]);
    metrics.set("host_overhead_share", metrics["host_overhead"] / wall * 100);
    metrics.set("npu_busy_share", busyShare(metrics));
    metrics.set("mac_utilization",
                1 / cycles * metrics["mac_count"] / metrics["macs_per_cycle"].asConversionFactor() * 100);
    if (const auto active = metrics["npu_mac_active"])
        metrics.set("mac_active_share", active / cycles * 100);
    if (result.source == RunSource::Board || result.source == RunSource::Log)
        metrics.set("estimate_error", (metrics["total_cycles"] / cycles - 1) * 100);
    const auto pixels = result.model ? inputPixels(*result.model) : std::nullopt;
    metrics.set("cycles_per_input_pixel",
                cycles / (pixels ? Value(*pixels) : Value::unavailable("no input is known to be an image")));
    metrics.set("axi_read_ratio", metrics[sramPort.readBeats] / metrics[ddrPort.readBeats]);
    addPortMetrics(metrics, sramPort, result.npu);
    addPortMetrics(metrics, ddrPort, result.npu);
}

void addLayerUtilization(Metrics& metrics, const Value& macsPerCycle, const NpuSpec& npu)
{
    const auto cycles = metrics["op_cycles"];
    const auto setShare = [&](const char* name, const Value& busyCycles) {
        if (const auto share = busyCycles / cycles * 100)
            metrics.set(name, share);
    };
    // An estimate gives the cycles for which a memory is busy, and so the bytes that it could have moved in them.
    const auto peak = npu.ddrBytesPerCycle.asConversionFactor();
    const auto ddrCycles = metrics["dram_access_cycles"];
    if (ddrCycles && peak)
        metrics.set("ddr_bytes", ddrCycles * peak);
    setShare("mac_utilization", metrics["mac_count"] / macsPerCycle.asConversionFactor());
    setShare("ddr_utilization", ddrCycles ? ddrCycles : metrics["ddr_bytes"] / peak);
    setShare("sram_utilization", metrics["sram_access_cycles"]);
}

Limit judgeLimit(const Metrics& metrics, const NpuSpec& npu)
{
    constexpr double saturatedPercent = 50;
    const double mac = metrics["mac_utilization"].orZero();
    const double ddr = leastUtilization(metrics, ddrPort, npu);
    const double most = std::max({mac, ddr, leastUtilization(metrics, sramPort, npu)});
    if (most < saturatedPercent)
        return metrics["ddr_utilization"] && metrics["mac_utilization"] ? Limit::UnderUsed : Limit::Unknown;
    if (most == mac)
        return Limit::Compute;
    return most == ddr ? Limit::Ddr : Limit::Sram;
}

} // namespace npuscope
