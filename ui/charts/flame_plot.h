#pragma once

#include "ui/charts/canvas.h"
#include "ui/charts/flame_geometry.h"

namespace npuscope {

/// Where the rows of a flame chart lie in a rectangle, below its ruler. A row of a few wide spans gets one line, and
/// the height goes to the crowded rows, whose labels stand upright.
struct FlameLayout {
    FlameLayout() = default;
    FlameLayout(const QRectF& rect, const FlameChart& chart, const ChartStyle& style);

    QRectF rows;
    /// The rows' labels lie between this and `rows`.
    double labelsLeft = 0;
    /// The top of each row and then of each counter, and the bottom of the last.
    std::vector<double> edges;

    QRectF rectOf(std::size_t depth, double left, double right) const;
    /// `y` must lie within `rows`.
    std::size_t depthAt(double y) const;
};

/// `matches` has a flag for each item while a search is on, and is otherwise empty. The other items fade.
void paintFlame(Canvas& canvas, const FlameLayout& layout, const FlameChart& chart, Interval view,
                const std::vector<bool>& matches = {});

/// The labels of a timeline's rows, and its counters. paintFlame() includes them.
void paintFlameTracks(Canvas& canvas, const FlameLayout& layout, const FlameChart& chart, Interval view);

/// The whole chart in miniature, without text.
void paintFlameMap(Canvas& canvas, const QRectF& rect, const FlameChart& chart);

} // namespace npuscope
