#pragma once

#include "tests/boards/ti/c7x_model.h"

namespace npuscope::standin {

/// TI's layout: five rates in MB/s, then four counters.
using DdrStatistics = std::array<std::uint32_t, 9>;

constexpr DdrStatistics ddrStatistics{c7x::ddrReadMbPerSecond, c7x::ddrWriteMbPerSecond, c7x::ddrPeakReadMbPerSecond,
                                      c7x::ddrPeakWriteMbPerSecond, c7x::ddrAvailableMbPerSecond};

} // namespace npuscope::standin
