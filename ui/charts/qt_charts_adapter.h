#pragma once

#include "ui/charts/canvas.h"

/// The only code that knows Qt Charts, which is GPL-3.0 and deprecated from Qt 6.10. It draws axes, grids and
/// series; labels, markers and hatching are painted over it by way of the Plot that it returns.
namespace npuscope {

struct Axis {
    double minimum = 0;
    double maximum = 1;
    std::string title;
    bool isWhole = false;
    bool isLogarithmic = false;

    /// From 0 at the minimum to 1 at the maximum.
    double fractionOf(double value) const;
};

/// Where a chart's data ended up.
struct Plot {
    QRectF area;
    Axis x;
    Axis y;
    /// Between the ticks of a linear axis.
    double xStep = 1;
    double yStep = 1;

    double xOf(double value) const { return area.left() + area.width() * x.fractionOf(value); }
    double yOf(double value) const { return area.bottom() - area.height() * y.fractionOf(value); }
};

QPen gridPen(const Canvas& canvas);

/// The rows share the height equally, the first on top. A row's bars take `thickness` of its band. There is no grid.
Plot drawBars(Canvas& canvas, const QRectF& rect, const BarChart& chart, const Axis& x, double thickness);
/// The axes alone, without a grid.
Plot drawAxes(Canvas& canvas, const QRectF& rect, const Axis& x, const Axis& y);
/// The lines must lie within the axes, since SVG does not clip them.
Plot drawLines(Canvas& canvas, const QRectF& rect, const std::vector<Series>& lines, const Axis& x, const Axis& y,
               bool marksPoints);
Plot drawColumns(Canvas& canvas, const QRectF& rect, const Histogram& chart, const Axis& x, const Axis& y);

} // namespace npuscope
