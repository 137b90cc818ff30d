#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// One poll of the NPU by its firmware.
struct TraceRecord {
    std::uint64_t cycles = 0;
    /// Byte position in the command stream.
    std::uint32_t qread = 0;
    std::uint32_t status = 0;
};

/// What NXP's delegate printed for one run of one `ethos-u` operator.
struct NpuReading {
    /// The four counters, or none.
    std::vector<std::uint64_t> counts;
    std::optional<std::uint64_t> cycles;
    /// As printed: with the junk first record, and with earlier runs where the kernel accumulates them.
    std::vector<TraceRecord> trace;
    bool traceOverflowed = false;
};

struct Delegation {
    int delegatedNodes = 0;
    int nodes = 0;
    int partitions = 0;
};

struct DelegateText {
    std::vector<NpuReading> readings;
    /// Event indexes in the order in which their counts are printed, if the text states them.
    std::optional<std::vector<int>> events;
    std::optional<Delegation> delegation;
    /// How often a delegate was applied to a model.
    int delegationCount = 0;
    std::vector<std::string> errors;
    /// Numbers of the lines that start like a result but cannot be read.
    std::vector<std::size_t> damagedLines;
    /// Options or delegation lines that contradict earlier ones: the text is from more than one model or set-up.
    bool isMixed = false;
};

bool looksLikeDelegateText(std::string_view text);

/// Reads the delegate's standard output, its standard error, or both mixed. Whatever stands before a known message
/// on its line, and every unknown line, is passed over.
DelegateText readDelegateText(std::string_view text);

} // namespace npuscope
