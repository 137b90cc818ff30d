#pragma once

#include "ui/charts/graph_faces.h"

namespace npuscope {

/// Where a vertex lies across its column. A lane has no width.
struct VertexPlace {
    double middle = 0;
    double width = 0;
};

/// Places the vertices of the ranks from `first` up to `end` side by side, in straight chains where it can, with the
/// leftmost at 0. Writes only their entries of `places`, and returns the column's width.
double placeAcross(const RankedGraph& ranked, const std::vector<CardFace>& faces, std::size_t first, std::size_t end,
                   std::vector<VertexPlace>& places);

} // namespace npuscope
