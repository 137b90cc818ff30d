#pragma once

#include <utility>
#include <vector>

namespace npuscope {

/// A position across its rank for each vertex, such that few edges cross. Each edge must lead to the next rank.
/// Any thread may call it. Empty if the library fails.
std::vector<double> sugiyamaPositions(const std::vector<int>& rankOfVertex,
                                      const std::vector<std::pair<int, int>>& edges);

} // namespace npuscope
