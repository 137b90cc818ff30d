#pragma once

#include "tests/boards/ti/artifacts.h"

namespace npuscope::standin {

/// What TIDL prints for one run of a subgraph, from the header to the sum. `columnCount` is 11 or 18.
std::string cycleTable(const TidlSubgraph& subgraph, int columnCount, std::uint64_t factor);

/// The table's sum.
std::uint64_t subgraphCycles(const TidlSubgraph& subgraph, std::uint64_t factor);

} // namespace npuscope::standin
