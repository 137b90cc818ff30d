#pragma once

#include "core/run/counter_set.h"

#include <string>
#include <string_view>
#include <vector>

/// The Ethos-U65's performance events. An event is known by its index in the firmware's table, which is what the
/// delegate takes; the hardware's own codes are different numbers and count the wrong thing without an error.
namespace npuscope::pmu {

constexpr int eventCount = 74;
constexpr std::size_t countersPerPass = 4;

enum Index : int {
    cycle = 1,
    idle = 2,
    active = 5,
    macActive = 6,
    axi0Read = 40,
    axi0Write = 45,
    axi1Read = 62,
    axi1Write = 67,
};

/// "AXI0_RD_DATA_BEAT_RECEIVED". `index` must be below eventCount, here and below.
std::string_view name(int index);
/// "npu_axi0_rd_data_beat_received", MLIA's name where it has one.
std::string metricName(int index);
/// "cycles", "beats" or "count".
std::string_view unit(int index);

const std::vector<CounterPreset>& presets();

/// Reads a comma-separated list of indexes, event names and presets, in order. Throws BadInput.
std::vector<int> parseEvents(std::string_view list);

/// Splits events into passes of at most four, dropping zeros, unknown ones and repeats. Active and idle share a pass,
/// since the busy share is their ratio.
std::vector<std::vector<int>> schedule(const std::vector<int>& events);

/// All of the above, as generic code sees it.
const CounterSet& counterSet();

} // namespace npuscope::pmu
