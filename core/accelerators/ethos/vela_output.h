#pragma once

#include "core/run/layer.h"

#include <map>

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
};

struct VelaRows {
    /// "Python" or "Regor"; empty for the empty file that a model without NPU operators gets.
    std::string core;
    std::vector<VelaRow> rows;
};

bool looksLikeVelaSummary(std::string_view text);
VelaSummary readVelaSummary(std::string_view text);
VelaRows readVelaRows(std::string_view text);
/// The operators that Vela says it left to the CPU, with its reasons.
std::vector<CpuOperator> readVelaWarnings(std::string_view console);

} // namespace npuscope
