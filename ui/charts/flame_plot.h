#pragma once

#include "ui/charts/canvas.h"
#include "ui/charts/flame_geometry.h"

namespace npuscope {

/// Where the rows of a flame chart lie in a rectangle, below its ruler.
struct FlameLayout {
    FlameLayout() = default;
    FlameLayout(const QRectF& rect, std::size_t depths, const ChartStyle& style);

    QRectF rows;
    double rowHeight = 1;

    QRectF rectOf(std::size_t depth, double left, double right) const;
};

/// `matches` has a flag for each item while a search is on, and is otherwise empty. The other items fade.
void paintFlame(Canvas& canvas, const FlameLayout& layout, const FlameChart& chart, Interval view,
                const std::vector<bool>& matches = {});

/// The whole chart in miniature, without text.
void paintFlameMap(Canvas& canvas, const QRectF& rect, const FlameChart& chart);

} // namespace npuscope
