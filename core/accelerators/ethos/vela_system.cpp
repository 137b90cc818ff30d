#include "core/accelerators/ethos/vela_system.h"

#include "core/accelerators/ethos/chip.h"
#include "core/text/strings.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// The console prints two decimals.
constexpr double gigabyteRounding = 0.005;

/// Bytes a cycle, and how far the rounding may have moved that.
struct PrintedPeak {
    double bytesPerCycle = 0;
    double tolerance = 0;

    PrintedPeak(double gigabytesPerSecond, double kilobyte, double clockHz)
        : bytesPerCycle(gigabytesPerSecond * std::pow(kilobyte, 3) / clockHz)
        , tolerance(gigabyteRounding * std::pow(kilobyte, 3) / clockHz)
    {
    }

    std::optional<double> asMultipleOf(double step) const
    {
        const double multiple = std::round(bytesPerCycle / step) * step;
        if (multiple > 0 && std::abs(multiple - bytesPerCycle) <= tolerance)
            return multiple;
        return std::nullopt;
    }
};

Value peakOf(const VelaSummary& summary, const std::string& area)
{
    const auto printed = summary.peakGigabytesPerSecond.find(area);
    const auto kilobyte = kilobyteOf(summary);
    if (printed == summary.peakGigabytesPerSecond.end() || printed->second <= 0 || !kilobyte)
        return NpuSpec{}.ddrBytesPerCycle;
    const PrintedPeak peak(printed->second, *kilobyte, summary.metrics[metric::npuClock].orZero());
    // This undoes the rounding for the usual ratios of clocks, so that 3.49 GB/s at 1 GHz gives 3.75.
    return {peak.asMultipleOf(1.0 / 16).value_or(peak.bytesPerCycle), Origin::Entered};
}

ExternalMemory externalMemoryOf(const VelaSummary& summary, const VelaRows& table)
{
    // In this mode Vela calls the part of the SRAM that holds the weights on-chip flash.
    if (contains(lowered(summary.memoryMode), "sram_only"))
        return ExternalMemory::Unknown;
    if (std::ranges::any_of(table.rows, [](const VelaRow& row) { return row.ddrCycles > 0; }))
        return ExternalMemory::Ddr;
    return externalMemoryIn(summary.metrics);
}

} // namespace

std::optional<double> kilobyteOf(const VelaSummary& summary)
{
    constexpr double narrowestPortBytes = 8;
    const double clockHz = summary.metrics[metric::npuClock].orZero();
    const auto fits = [&](double kilobyte) {
        return std::ranges::any_of(summary.peakGigabytesPerSecond, [&](const auto& peak) {
            return PrintedPeak(peak.second, kilobyte, clockHz).asMultipleOf(narrowestPortBytes).has_value();
        });
    };
    if (clockHz <= 0 || fits(1000) == fits(1024))
        return std::nullopt;
    return fits(1000) ? 1000 : 1024;
}

ExternalMemory externalMemoryIn(const Metrics& figures)
{
    const auto isInUse = [&](const std::string& area) {
        return figures[area + "_memory_used"].orZero() > 0 || figures[area + "_memory_area_size"].orZero() > 0
            || figures[area + "_access_cycles"].orZero() > 0;
    };
    if (isInUse("dram"))
        return ExternalMemory::Ddr;
    return isInUse("off_chip_flash") || isInUse("on_chip_flash") ? ExternalMemory::Flash : ExternalMemory::Unknown;
}

NpuSpec npuOfEstimate(const VelaSummary& summary, const VelaRows& table)
{
    auto npu = ethosSpec(summary.accelerator);
    npu.externalMemory = externalMemoryOf(summary, table);
    npu.sramBytesPerCycle = peakOf(summary, "sram");
    if (npu.externalMemory == ExternalMemory::Ddr)
        npu.ddrBytesPerCycle = peakOf(summary, "dram");
    return npu;
}

} // namespace npuscope
