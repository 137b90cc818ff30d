#include "core/text/numbers.h"
#include "ui/charts/flame_plot.h"

#include <cmath>

namespace npuscope {
namespace {

void paintTrackLabel(Canvas& canvas, const FlameLayout& layout, const QRectF& track, const std::string& label)
{
    canvas.text(
        {layout.labelsLeft, track.top(), track.left() - layout.labelsLeft - 0.5 * canvas.style.em, track.height()},
        toQt(label), canvas.font(0.92), canvas.style.theme.muted);
}

/// A column of pixels shows the highest value in its time, so that a spike survives zooming out.
void paintCounter(Canvas& canvas, const QRectF& track, const FlameCounter& counter, Interval view)
{
    const auto& theme = canvas.style.theme;
    const auto colour = theme.colourOf(counter.meaning);
    canvas.painter.fillRect(track, canvas.tint(colour, 0.12));
    const double timePerPixel = view.length() / track.width();
    const auto& points = counter.points;
    double highestShown = 0;
    for (int pixel = 0; pixel < track.width() && counter.highest > 0; ++pixel) {
        const double start = view.start + pixel * timePerPixel;
        const auto first = std::ranges::upper_bound(points, start, {}, &Point::x);
        if (first == points.end())
            break;
        const auto last = std::ranges::lower_bound(first, points.end() - 1, start + timePerPixel, {}, &Point::x);
        const double value = std::ranges::max_element(first, last + 1, {}, &Point::y)->y;
        const double height = std::round(track.height() * std::clamp(value / counter.highest, 0.0, 1.0));
        canvas.painter.fillRect(QRectF(track.left() + pixel, track.bottom() - height, 1, height),
                                canvas.tint(colour, 0.55));
        highestShown = std::max(highestShown, value);
    }
    canvas.text(track.adjusted(0, 0, -0.4 * canvas.style.em, 0),
                toQt("peak " + formatNumber(highestShown) + " " + counter.unit), canvas.font(0.85), theme.text,
                Qt::AlignRight);
}

} // namespace

void paintFlameTracks(Canvas& canvas, const FlameLayout& layout, const FlameChart& chart, Interval view)
{
    for (std::size_t depth = 0; depth < chart.rowLabels.size(); ++depth)
        paintTrackLabel(canvas, layout, layout.rectOf(depth, 0, 0), chart.rowLabels[depth]);
    for (std::size_t index = 0; index < chart.counters.size(); ++index) {
        const auto track = layout.rectOf(chart.rows.size() + index, 0, layout.rows.width());
        paintTrackLabel(canvas, layout, track, chart.counters[index].label);
        paintCounter(canvas, track, chart.counters[index], view);
    }
}

} // namespace npuscope
