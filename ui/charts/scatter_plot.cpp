#include "ui/charts/label_placement.h"
#include "ui/charts/plots.h"
#include "ui/charts/qt_charts_adapter.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// With room at both ends for marks and labels. It does not go below zero unless a value does.
Axis axisAroundPoints(const ScatterChart& chart, double Point::*coordinate, const std::string& title)
{
    std::vector<double> values;
    std::ranges::transform(chart.points, std::back_inserter(values),
                           [&](const ScatterPoint& point) { return point.position.*coordinate; });
    const auto [lowest, highest] = std::ranges::minmax(values);
    const double spread = std::max(0.15 * (highest - lowest), 0.01 * std::abs(highest));
    const double margin = spread > 0 ? spread : 1;
    return {.minimum = lowest < 0 ? lowest - margin : std::max(0.0, lowest - margin),
            .maximum = highest + margin,
            .title = title};
}

} // namespace

void paintPlot(Canvas& canvas, const QRectF& rect, const ScatterChart& chart)
{
    if (chart.points.empty())
        return;
    const auto& theme = canvas.style.theme;
    const auto plot = drawAxes(canvas, rect, axisAroundPoints(chart, &Point::x, chart.xTitle),
                               axisAroundPoints(chart, &Point::y, chart.yTitle));
    const double radius = (chart.points.size() > 12 ? 0.35 : 0.5) * canvas.style.em;
    const auto markOf = [&](const ScatterPoint& point) {
        return QRectF(plot.xOf(point.position.x) - radius, plot.yOf(point.position.y) - radius, 2 * radius, 2 * radius);
    };

    const auto isNamed = [](const ScatterPoint& point) { return !point.label.empty(); };
    PointLabels labels(canvas, plot.area, std::ranges::count_if(chart.points, isNamed));
    for (const auto& point : chart.points) {
        labels.avoid(markOf(point));
        labels.add(point.label, markOf(point), theme.text);
    }
    drawGridAround(canvas, plot, labels.placeAll());
    canvas.painter.setPen(Qt::NoPen);
    for (const auto& point : chart.points) {
        canvas.painter.setBrush(canvas.tint(theme.colourOf(point.meaning), isNamed(point) ? 1 : 0.4));
        canvas.painter.drawEllipse(markOf(point));
        canvas.hits.push_back({markOf(point), point.key, point.tooltip});
    }
    canvas.painter.setBrush(Qt::NoBrush);
    labels.paint();
}

} // namespace npuscope
