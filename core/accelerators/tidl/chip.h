#pragma once

#include "core/run/npu_spec.h"

#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// One of TI's SoCs with a C7x. The figures are in resources/chips/ti.json.
struct TiChip {
    /// Part of its device tree's `compatible`, and the value of SOC that TI's applications want.
    std::string id;
    std::string name;
    /// Its own default, for where k3conf cannot be asked.
    double assumedClockHz = 0;
    /// Of one core, with 8-bit numbers.
    double macsPerCycle = 0;
    /// The cores that keep the load of the vision accelerators.
    std::vector<std::string> acceleratorCores;
    /// What TI's tools call it.
    std::vector<std::string> deviceNames;
};

/// Null for any other SoC.
const TiChip* findTiChip(std::string_view compatible);

/// `chip` is null where only a log or a table says that there is a C7x.
NpuSpec c7xSpec(const TiChip* chip);

struct PublishedTime {
    double milliseconds = 0;
    std::string source;
    std::string method;
};

/// For a folder that bears a model zoo id, such as "ONR-CL-6360-regNetx-200mf", on this very SoC.
std::vector<PublishedTime> publishedTimes(const std::string& folderName, const TiChip& chip);

} // namespace npuscope
