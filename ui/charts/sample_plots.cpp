#include "ui/charts/plots.h"

#include "ui/charts/qt_charts_adapter.h"

#include <algorithm>

namespace npuscope {

void paintPlot(Canvas& canvas, const QRectF& rect, const LineChart& chart)
{
    const double em = canvas.style.em;
    const auto [lowest, highest] = std::ranges::minmax(chart.points, {}, &Point::y);
    const double margin = std::max(0.08 * (highest.y - lowest.y), 0.001 * highest.y + 1e-6);
    const auto plot =
        drawLines(canvas, rect.adjusted(0, 0, -1.6 * em, 0), {{chart.points, chart.meaning}},
                  {0, chart.points.back().x + 1, chart.xTitle, true},
                  {std::max(0.0, lowest.y - margin), highest.y + margin, chart.yTitle}, chart.points.size() <= 60);

    // The markers ascend; a label that would touch the one before moves up.
    double lowestFree = plot.area.bottom() - 0.5 * em;
    for (const auto& marker : chart.markers) {
        const double y = plot.yOf(marker.value);
        canvas.dashedLine({plot.area.left(), y, plot.area.right(), y});
        const double labelY = std::min(y, lowestFree);
        canvas.text({plot.area.right() + 0.3 * em, labelY - em, 3 * em, 2 * em}, toQt(marker.label),
                    canvas.font(0.92, QFont::Medium), canvas.style.theme.text);
        lowestFree = labelY - 1.1 * em;
    }
}

void paintPlot(Canvas& canvas, const QRectF& rect, const Histogram& chart)
{
    const double em = canvas.style.em;
    const double span = chart.binWidth * static_cast<double>(chart.bins.size());
    const auto plot = drawColumns(canvas, rect.adjusted(0, 0.9 * em, 0, 0), chart,
                                  {chart.start - 0.03 * span, chart.start + 1.03 * span, chart.xTitle},
                                  {0, 1.05 * std::ranges::max(chart.bins), chart.yTitle, true});

    const auto font = canvas.font(0.92, QFont::Medium);
    double leftmostFree = rect.left();
    for (const auto& marker : chart.markers) {
        const double x = plot.xOf(marker.value);
        canvas.dashedLine({x, plot.area.top(), x, plot.area.bottom()});
        const double width = canvas.width(toQt(marker.label), font);
        const double left = std::max(x - width / 2, leftmostFree);
        canvas.text({left, plot.area.top() - 1.4 * em, width, 1.3 * em}, toQt(marker.label), font,
                    canvas.style.theme.text);
        leftmostFree = left + width + 0.3 * em;
    }
}

void paintPlot(Canvas& canvas, const QRectF& rect, const SeriesChart& chart)
{
    Axis x{0, 1, chart.xTitle};
    Axis y{chart.lowest, chart.highest, chart.yTitle};
    for (const auto& series : chart.series) {
        for (const auto& point : series.points) {
            x.maximum = std::max(x.maximum, point.x);
            y.minimum = std::min(y.minimum, point.y);
            y.maximum = std::max(y.maximum, point.y);
        }
    }
    y.maximum += 0.05 * (y.maximum - y.minimum);
    drawLines(canvas, rect, chart.series, x, y, false);
}

} // namespace npuscope
