#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace npuscope {

/// What is known about a chip before meeting one. The figures are in resources/chips.
struct Chip {
    std::string id;
    std::string name;
    /// Its entry in the device tree's `compatible` list.
    std::string compatible;
    std::string npu;
    /// Vela's name for the NPU.
    std::string accelerator;
    std::int64_t sramBytes = 0;
    double beatBytes = 0;
    // Peak bandwidths as the vendor assumes them.
    double sramBytesPerCycle = 0;
    double ddrBytesPerCycle = 0;
    std::string clockFile;
    std::string driveModeFile;
    /// Used where the clock cannot be read; the first entry where the drive mode cannot either.
    std::vector<double> assumedClockHzByDriveMode;
    std::string device;
    std::string delegate;
    std::string firmware;
    /// The text of a vela.ini.
    std::string velaConfiguration;
};

const Chip& imx93();

} // namespace npuscope
