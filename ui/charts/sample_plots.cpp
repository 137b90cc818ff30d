#include "ui/charts/plots.h"

#include "ui/charts/label_placement.h"
#include "ui/charts/qt_charts_adapter.h"

#include <algorithm>

namespace npuscope {

void paintPlot(Canvas& canvas, const QRectF& rect, const LineChart& chart)
{
    const double em = canvas.style.em;
    const auto [lowest, highest] = std::ranges::minmax(chart.points, {}, &Point::y);
    const double margin = std::max(0.08 * (highest.y - lowest.y), 0.001 * highest.y + 1e-6);
    const auto font = canvas.font(0.92, QFont::Medium);
    double labelWidth = 0;
    for (const auto& marker : chart.markers)
        labelWidth = std::max(labelWidth, std::min(canvas.width(toQt(marker.label), font), rect.width() / 5));
    const auto plot =
        drawLines(canvas, rect.adjusted(0, 0, -labelWidth - 0.3 * em, 0), {{chart.points, chart.meaning}},
                  {0, chart.points.back().x + 1, chart.xTitle, true},
                  {std::max(0.0, lowest.y - margin), highest.y + margin, chart.yTitle}, chart.points.size() <= 60);

    std::vector<Interval> places;
    for (const auto& marker : chart.markers) {
        const double y = std::clamp(plot.yOf(marker.value), plot.area.top(), plot.area.bottom());
        canvas.dashedLine({plot.area.left(), y, plot.area.right(), y});
        places.push_back({y - 0.55 * em, y + 0.55 * em});
    }
    spreadApart(places, {rect.top(), plot.area.bottom()});
    for (std::size_t index = 0; index < places.size(); ++index)
        canvas.text({plot.area.right() + 0.3 * em, places[index].start, labelWidth, places[index].length()},
                    toQt(chart.markers[index].label), font, canvas.style.theme.text);
}

void paintPlot(Canvas& canvas, const QRectF& rect, const Histogram& chart)
{
    const double em = canvas.style.em;
    const double span = chart.binWidth * static_cast<double>(chart.bins.size());
    const auto plot = drawColumns(canvas, rect.adjusted(0, 0.9 * em, 0, 0), chart,
                                  {chart.start - 0.03 * span, chart.start + 1.03 * span, chart.xTitle},
                                  {0, 1.05 * std::ranges::max(chart.bins), chart.yTitle, true});

    const auto font = canvas.font(0.92, QFont::Medium);
    std::vector<Interval> places;
    for (const auto& marker : chart.markers) {
        const double x = std::clamp(plot.xOf(marker.value), plot.area.left(), plot.area.right());
        canvas.dashedLine({x, plot.area.top(), x, plot.area.bottom()});
        const double width = std::min(canvas.width(toQt(marker.label), font) + 0.5 * em,
                                      plot.area.width() / static_cast<double>(chart.markers.size()));
        places.push_back({x - width / 2, x + width / 2});
    }
    spreadApart(places, {plot.area.left(), plot.area.right()});
    for (std::size_t index = 0; index < places.size(); ++index)
        canvas.text(
            {places[index].start + 0.2 * em, plot.area.top() - 1.4 * em, places[index].length() - 0.4 * em, 1.3 * em},
            toQt(chart.markers[index].label), font, canvas.style.theme.text, Qt::AlignHCenter);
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
