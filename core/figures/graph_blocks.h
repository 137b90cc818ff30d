#pragma once

#include "core/figures/graph_chart.h"

/// Which steps of a graph are drawn as one.
namespace npuscope {

/// The runs of a repeated pattern. In a graph that is still too large, the steps between them form blocks too.
std::vector<GraphBlock> repeatedBlocks(const GraphChart& chart);

/// Blocks that leave no more than `mostCards` cards. Light neighbours are joined first, so the heavy steps stay apart.
std::vector<GraphBlock> blocksForAtMost(const GraphChart& chart, std::size_t mostCards);

} // namespace npuscope
