#pragma once

#include "core/run/npu_spec.h"

#include <cstdint>
#include <string>
#include <vector>

namespace npuscope {

/// What a prediction of the wall time needs beyond Vela's figures. They are fitted to published board times.
struct PredictionConstants {
    /// The host's call through the driver and the Cortex-M to the NPU, and back.
    double millisecondsPerPartition = 0;
    /// For the host to read a value, convert it and write it.
    double nanosecondsPerValue = 0;
    /// The factor by which a board may be slower or faster than predicted.
    double spread = 1;
};

/// What is known about a chip before meeting one. The figures are in resources/chips.
struct Chip {
    std::string id;
    std::string name;
    /// Its entry in the device tree's `compatible` list.
    std::string compatible;
    /// With the peak bandwidths that the vendor assumes for this chip.
    NpuSpec npu;
    std::int64_t sramBytes = 0;
    PredictionConstants prediction;

    std::string clockFile;
    std::string driveModeFile;
    /// The kernel's names for them, fastest first.
    std::vector<std::string> driveModes;
    /// Used where the clock cannot be read; the first entry where the drive mode cannot either.
    std::vector<double> assumedClockHzByDriveMode;
    std::string device;
    std::string delegate;
    std::string firmware;
    /// The text of a vela.ini.
    std::string velaConfiguration;
};

const Chip& imx93();

/// An Ethos-U by Vela's name for it, such as "ethos-u55-128", in a system of which nothing is known. A name without a
/// size, such as "ethos-u55", gives what all its sizes share.
NpuSpec ethosSpec(const std::string& id);

/// Its commands, its memory ports and its PMU events differ from those that the U55 and the U65 share.
bool isEthosU85(const NpuSpec& npu);

} // namespace npuscope
