#include "ui/charts/plots.h"

#include "core/text/numbers.h"
#include "ui/charts/label_placement.h"
#include "ui/charts/qt_charts_adapter.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// From and to whole powers of ten around the values.
Axis decadesAround(double lowest, double highest, const char* title)
{
    return {std::pow(10, std::floor(std::log10(lowest / 1.2))), std::pow(10, std::ceil(std::log10(highest * 1.2))),
            title, false, true};
}

} // namespace

void paintPlot(Canvas& canvas, const QRectF& rect, const Roofline& chart)
{
    const auto& theme = canvas.style.theme;
    const double em = canvas.style.em;
    const QColor paper = canvas.style.isTransparent ? Qt::transparent : theme.panel;
    const double ridge = chart.peak / chart.bytesPerCycle;
    const auto [left, right] =
        std::ranges::minmax(chart.points, {}, [](const RooflinePoint& point) { return point.position.x; });
    const auto [bottom, top] =
        std::ranges::minmax(chart.points, {}, [](const RooflinePoint& point) { return point.position.y; });
    const auto x =
        decadesAround(std::min(left.position.x, ridge / 4), std::max(right.position.x, 4 * ridge), "MACs per DDR byte");
    auto y = decadesAround(std::min(bottom.position.y, chart.peak / 4), chart.peak, "MACs per cycle");
    // The lowest label stands clear of the corner, where the other axis has its first.
    y.minimum /= 1.15;
    y.maximum = 2.2 * std::max(chart.peak, top.position.y);
    const double roofStart = std::max(x.minimum, y.minimum / chart.bytesPerCycle);
    const auto plot = drawAxes(canvas, rect, x, y);
    const QPointF foot(plot.xOf(roofStart), plot.yOf(std::max(y.minimum, roofStart * chart.bytesPerCycle)));
    const QPointF corner(plot.xOf(ridge), plot.yOf(chart.peak));
    const QPointF end(plot.area.right(), corner.y());

    PointLabels labels(canvas, plot.area, std::ranges::count_if(chart.points, [](const RooflinePoint& point) {
                           return !point.label.empty();
                       }));
    labels.avoid(QLineF(foot, corner));
    labels.avoid(QLineF(corner, end));
    const auto markOf = [&](const RooflinePoint& point) {
        const double radius = em * (point.label.empty() ? 0.18 + 1.1 * std::sqrt(point.weight) : 0.45);
        return QRectF(plot.xOf(point.position.x) - radius, plot.yOf(point.position.y) - radius, 2 * radius, 2 * radius);
    };
    labels.addFixed(formatNumber(chart.peak) + " MACs a cycle", end - QPointF(0, 0.75 * em), theme.muted);
    labels.addFixed("DDR limit", {plot.xOf(ridge / 2.5), plot.yOf(chart.peak / 2.5) - 0.7 * em}, theme.muted);
    for (const auto& point : chart.points) {
        labels.avoid(markOf(point));
        labels.add(point.label, markOf(point), theme.text);
    }
    drawGridAround(canvas, plot, labels.placeAll());
    canvas.painter.setPen(QPen(theme.colourOf(Meaning::Whole), 0.135 * em));
    canvas.painter.drawPolyline(QPolygonF({foot, corner, end}));

    for (const auto& point : chart.points) {
        const bool isModel = !point.label.empty();
        auto colour = theme.colourOf(isModel ? Meaning::Whole : Meaning::Npu);
        colour.setAlphaF(isModel ? 1 : 0.55F);
        canvas.painter.setPen(QPen(point.hollow ? colour : paper, (point.hollow && isModel ? 0.16 : 0.09) * em));
        const QColor hollowFill = isModel ? paper : Qt::transparent;
        canvas.painter.setBrush(point.hollow ? hollowFill : colour);
        if (isModel)
            canvas.painter.drawRect(markOf(point));
        else
            canvas.painter.drawEllipse(markOf(point));
        canvas.hits.push_back({markOf(point), point.key, point.tooltip});
    }
    canvas.painter.setBrush(Qt::NoBrush);
    labels.paint();
}

} // namespace npuscope
