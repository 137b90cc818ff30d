#include "ui/charts/plots.h"

#include "core/text/numbers.h"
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

/// Puts each label at the first place around its mark that is free, or leaves it to the tooltip.
class Labels {
public:
    Labels(Canvas& canvas, const QRectF& area)
        : m_canvas(canvas)
        , m_area(area)
    {
    }

    void avoid(const QRectF& rect) { m_taken.push_back(rect); }

    void place(const std::string& text, const QRectF& mark, const QColor& colour)
    {
        const double em = m_canvas.style.em;
        const auto font = m_canvas.font(0.92, QFont::Medium);
        const QSizeF size(std::min(m_canvas.width(toQt(text), font), m_area.width() / 2), 1.15 * em);
        for (const double lines : {0, 1, -1, 2, -2, 3}) {
            for (const double left : {mark.right() + 0.25 * em, mark.left() - 0.25 * em - size.width()}) {
                const QRectF rect({left, mark.center().y() + (lines - 0.5) * size.height()}, size);
                if (!m_area.contains(rect)
                    || std::ranges::any_of(m_taken, [&](const QRectF& other) { return other.intersects(rect); }))
                    continue;
                auto veil = m_canvas.style.theme.panel;
                veil.setAlphaF(0.8F);
                m_canvas.painter.fillRect(rect, veil);
                if (lines != 0) {
                    m_canvas.painter.setPen(QPen(m_canvas.style.theme.muted, 1));
                    m_canvas.painter.drawLine(mark.center(),
                                              {left > mark.left() ? rect.left() : rect.right(), rect.center().y()});
                }
                m_canvas.text(rect, toQt(text), font, colour);
                avoid(rect);
                return;
            }
        }
    }

private:
    Canvas& m_canvas;
    QRectF m_area;
    std::vector<QRectF> m_taken;
};

} // namespace

void paintPlot(Canvas& canvas, const QRectF& rect, const Roofline& chart)
{
    const auto& theme = canvas.style.theme;
    const double em = canvas.style.em;
    const double ridge = chart.peak / chart.bytesPerCycle;
    const auto [left, right] =
        std::ranges::minmax(chart.points, {}, [](const RooflinePoint& point) { return point.position.x; });
    const auto [bottom, top] =
        std::ranges::minmax(chart.points, {}, [](const RooflinePoint& point) { return point.position.y; });
    const auto x =
        decadesAround(std::min(left.position.x, ridge / 4), std::max(right.position.x, 4 * ridge), "MACs per DDR byte");
    auto y = decadesAround(bottom.position.y, chart.peak, "MACs per cycle");
    y.maximum = 2.2 * std::max(chart.peak, top.position.y);
    const Series roof{{{x.minimum, x.minimum * chart.bytesPerCycle}, {ridge, chart.peak}, {x.maximum, chart.peak}},
                      Meaning::Whole};
    const auto plot = drawLines(canvas, rect, {roof}, x, y, false);

    Labels labels(canvas, plot.area);
    const auto markOf = [&](const RooflinePoint& point) {
        const double radius = em * (point.label.empty() ? 0.18 + 1.1 * std::sqrt(point.weight) : 0.45);
        return QRectF(plot.xOf(point.position.x) - radius, plot.yOf(point.position.y) - radius, 2 * radius, 2 * radius);
    };
    for (const auto& point : chart.points) {
        const bool isModel = !point.label.empty();
        auto colour = theme.colourOf(isModel ? Meaning::Whole : Meaning::Npu);
        colour.setAlphaF(isModel ? 1 : 0.55F);
        canvas.painter.setPen(QPen(point.hollow ? colour : theme.panel, (point.hollow && isModel ? 0.16 : 0.09) * em));
        canvas.painter.setBrush(point.hollow ? (isModel ? theme.panel : Qt::transparent) : colour);
        isModel ? canvas.painter.drawRect(markOf(point)) : canvas.painter.drawEllipse(markOf(point));
        canvas.hits.push_back({markOf(point), point.key, point.tooltip});
        if (isModel)
            labels.avoid(markOf(point));
    }
    canvas.painter.setBrush(Qt::NoBrush);
    labels.place(formatNumber(chart.peak) + " MACs a cycle",
                 {plot.area.right(), plot.yOf(chart.peak) - 0.75 * em, 0, 0}, theme.muted);
    labels.place("DDR limit", {plot.xOf(ridge / 2.5), plot.yOf(chart.peak / 2.5) - 0.7 * em, 0, 0}, theme.muted);
    for (const auto& point : chart.points) {
        if (!point.label.empty())
            labels.place(point.label, markOf(point), theme.text);
    }
}

} // namespace npuscope
