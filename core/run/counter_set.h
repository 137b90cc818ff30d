#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

enum class MemoryPort { None, Axi0, Axi1 };

/// Something that an NPU's performance counters can count.
struct CounterEvent {
    /// The number by which settings and runs know it.
    int index = 0;
    /// The vendor's name, such as "AXI0_RD_DATA_BEAT_RECEIVED".
    std::string name;
    std::string metric;
    std::string unit;
    std::string label;
    std::string meaning;
    /// Why the NPU waits, for an event that counts a stall; otherwise empty.
    std::string stall;
    MemoryPort port = MemoryPort::None;
};

struct CounterPreset {
    std::string_view name;
    std::string_view description;
    std::vector<int> events;
};

/// The events that a user can choose among, for one family of NPUs.
struct CounterSet {
    std::vector<CounterEvent> events;
    std::vector<CounterPreset> presets;
    /// Reads a comma-separated list of indexes, event names and presets, in order. Throws BadInput.
    std::function<std::vector<int>(std::string_view)> parse;
    /// Splits events into the passes that will count them.
    std::function<std::vector<std::vector<int>>(const std::vector<int>&)> schedule;
};

} // namespace npuscope
