#pragma once

#include "ui/charts/canvas.h"
#include "ui/charts/flame_geometry.h"

namespace npuscope {

/// Paints background, title, legend, warning and footer, and returns the room left for the chart.
QRectF paintCaptions(Canvas& canvas, const QRectF& rect, const Figure& figure);

/// Paints the chart alone. `flameView` is the part of a flame chart to show; all of it by default.
void paintChart(Canvas& canvas, const QRectF& room, const Figure& figure, std::optional<Interval> flameView = {});

/// Paints captions and chart.
void paintFigure(Canvas& canvas, const QRectF& rect, const Figure& figure, std::optional<Interval> flameView = {});

} // namespace npuscope
