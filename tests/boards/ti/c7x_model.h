#pragma once

#include <array>
#include <cstdint>
#include <string_view>

/// The silicon that the TI stand-ins pretend to drive. Its figures are made up; tests use them as the known truth.
namespace npuscope::standin::c7x {

/// The first four bytes of a network file that the firmware accepts.
constexpr std::uint32_t firmwareStamp = 0x20250429;
constexpr std::uint64_t tda4vmHz = 1'000'000'000;
constexpr std::uint64_t am62aHz = 850'000'000;

/// Differs between any two layers of a model, so that a wrong join shows. `index` is the table's Layer column.
constexpr std::uint64_t layerCycles(int subgraph, int index)
{
    return 20'000 + (index * 37 + subgraph * 101) % 211 * 500 + subgraph * 211 + index;
}

constexpr std::uint64_t kernelCycles(int subgraph, int index)
{
    return layerCycles(subgraph, index) * 3 / 4;
}

constexpr std::uint64_t layerReadBytes(int subgraph, int index)
{
    return 64 * (200 + subgraph * 50 + index * 3);
}

constexpr std::uint64_t layerWriteBytes(int subgraph, int index)
{
    return 64 * (40 + subgraph * 20 + index);
}

/// What "Sum of Layer Cycles" has over its rows, per subgraph. Processing takes that sum over the clock.
constexpr std::uint64_t footerExcessCycles = 1234;
/// A session's first run takes and prints this many times the cycles.
constexpr std::uint64_t firstRunFactor = 3;
/// A subgraph without a layer_info.txt runs layers 1 to this.
constexpr int unlistedLayerCount = 8;

/// Per subgraph. Printing a table lengthens the copy-out.
constexpr std::uint64_t copyInNs = 120'000;
constexpr std::uint64_t copyOutNs = 80'000;
/// Per run, unless TIDL_RT_DDR_STATS is 0.
constexpr std::uint64_t ddrStatisticsNs = 2'000'000;

constexpr std::uint64_t inferenceReadBytes = 6'400'000;
constexpr std::uint64_t inferenceWriteBytes = 1'920'000;
constexpr std::uint64_t ddrCounterRange = 1ULL << 38;
/// The run of a session, counted from 1, in which each counter wraps.
constexpr std::uint64_t readWrapRun = 3;
constexpr std::uint64_t writeWrapRun = 13;

/// Loads are in 0.01 %. The C7x has none unless a model ran since the last reset or the demo is running.
constexpr std::uint32_t inferenceLoad = 8708;
constexpr std::uint32_t demoLoad = 2905;
/// What the C7x reports to a process that has never reset its load.
constexpr std::uint32_t sinceBootLoad = 321;
/// Every other enabled core.
constexpr std::uint32_t otherCoreLoad = 108;

/// A unit that works on one frame after another, for ever.
struct Accelerator {
    std::string_view name;
    std::uint64_t framePeriodUs = 0;
    std::uint64_t jobUs = 0;
    /// The core that reports it on each SoC; empty where it is absent.
    std::string_view tda4vmCore;
    std::string_view am62aCore;
};

/// Their loads are 12.5, 2.5, 7 and 20 %. These and the DDR figures below never change.
constexpr std::array<Accelerator, 4> accelerators{{{"VISS", 40'000, 5000, "mcu2_0", "mcu1_0"},
                                                   {"LDC", 240'000, 6000, "mcu2_0", "mcu1_0"},
                                                   {"MSC0", 10'000, 700, "mcu2_0", "mcu1_0"},
                                                   {"SDE", 10'000, 2000, "mcu2_1", ""}}};
constexpr std::uint64_t pixelsInAFrame = 1920 * 1080;

constexpr std::uint32_t ddrReadMbPerSecond = 1455;
constexpr std::uint32_t ddrWriteMbPerSecond = 332;
constexpr std::uint32_t ddrPeakReadMbPerSecond = 6140;
constexpr std::uint32_t ddrPeakWriteMbPerSecond = 2138;
constexpr std::uint32_t ddrAvailableMbPerSecond = 14'928;

/// Thermal zones 0 and 1.
constexpr std::array<std::string_view, 2> zoneTypes{"main0-thermal", "c7x-thermal"};
constexpr std::array<int, 2> zoneMillidegrees{51'200, 54'750};
constexpr std::uint64_t armKilohertz = 1'400'000;
constexpr int demoProcessId = 812;

} // namespace npuscope::standin::c7x
