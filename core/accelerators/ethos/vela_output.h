#pragma once

#include "core/events/failure.h"
#include "core/run/layer.h"

#include <map>
#include <optional>

/// Readers for Vela's estimates and console text, in the dialects of both its cores. They throw BadInput.
namespace npuscope {

struct VelaSummary {
    std::string network;
    /// "ethos-u65-256"
    std::string accelerator;
    /// Under MLIA's names and units.
    Metrics metrics;
    /// "Shared_Sram"
    std::string memoryMode;
    /// The design's peaks as Vela prints them, by its names for the memories, such as "dram".
    std::map<std::string, double> peakGigabytesPerSecond;
    /// About what was left unread.
    std::vector<Problem> warnings;
};

/// One scheduled operation. A source layer may have many, or none.
struct VelaRow {
    std::string sourceType;
    std::string type;
    /// The output tensor, with whatever Vela has appended. It is not unique.
    std::string name;
    bool isOnCpu = false;
    double cycles = 0;
    double sramCycles = 0;
    double ddrCycles = 0;
    double macs = 0;
    double onChipFlashCycles = 0;
    double offChipFlashCycles = 0;
    /// Of the network's total cycles, in %, as Vela states it. It is 100 when that total is zero.
    std::optional<double> share;
    /// The Python core writes a table for each partition. This is the number of the row's own, from zero.
    std::size_t table = 0;
};

struct VelaRows {
    /// "Python" or "Regor"; empty for the empty file that a model without NPU operators gets.
    std::string core;
    std::vector<VelaRow> rows;
    /// About what was left unread.
    std::vector<Problem> warnings;

    double sum(double VelaRow::*figure) const;
    /// The rows' stated shares, added up.
    double share() const;
    /// By their stated shares, the rows are all of the network's cycles and no more.
    bool isWhole() const;
    /// Regor tabulates only a model's last subgraph. This one has no cycles, although the network has.
    bool isOfIdleSubgraph() const;
};

bool looksLikeVelaSummary(std::string_view text);
VelaSummary readVelaSummary(std::string_view text);
VelaRows readVelaRows(std::string_view text);
/// Before 5.0, Regor gives a fused operation cycles and MACs that its totals omit. Where the rows exceed the total,
/// this clears the figures of those that are marked.
void clearFusedRows(VelaRows& table, const std::vector<bool>& isFused);
/// The same without the debug database: a fused activation repeats the name of the row before it. The table is changed
/// only if that makes it add up.
void clearFusedRowsByName(VelaRows& table);
/// The operators that Vela says it left to the CPU, with its reasons.
std::vector<CpuOperator> readVelaWarnings(std::string_view console);

} // namespace npuscope
