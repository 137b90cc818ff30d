#include "core/figures/bar_limits.h"
#include "ui/charts/plots.h"
#include "ui/charts/qt_charts_adapter.h"

#include <algorithm>
#include <cmath>

namespace npuscope {

void paintPlot(Canvas& canvas, const QRectF& rect, const StripChart& chart)
{
    const double em = canvas.style.em;
    const auto& theme = canvas.style.theme;
    // Frames are numbered from 1, and each is centred on its number.
    const auto edgeOf = [](std::size_t frame) { return static_cast<double>(frame) + 0.5; };
    const Axis x{edgeOf(chart.columns.front().frame), edgeOf(chart.end), canvas.style.isSlide ? "frame" : "", true};
    const Axis y{0, stripTop(chart), "ms"};
    // The budget's label stands beside the plot, where no column can run through it.
    const auto font = canvas.font(0.92, QFont::Medium);
    const auto label = canvas.wrap(toQt(chart.budget.label), font, 8 * em, 3);
    double labelWidth = 0;
    for (const auto& line : label)
        labelWidth = std::max(labelWidth, std::min(canvas.width(line, font), 8 * em));
    const auto plot = drawLines(canvas, rect.adjusted(0, 0, -labelWidth - 0.4 * em, 0),
                                {{{{x.minimum, 0}, {x.maximum, 0}}, Meaning::Remainder}}, x, y, false);

    for (std::size_t index = 0; index < chart.columns.size(); ++index) {
        const auto& column = chart.columns[index];
        const double left = std::round(plot.xOf(edgeOf(column.frame)));
        const double right =
            std::round(plot.xOf(edgeOf(index + 1 < chart.columns.size() ? chart.columns[index + 1].frame : chart.end)));
        const QRectF band(left, plot.area.top(), right - left, plot.area.height());
        const double width = band.width() - (band.width() > 4 ? 1 : 0);
        if (column.isSelected)
            canvas.painter.fillRect(band.adjusted(-2, 0, 2, 0), canvas.tint(theme.accent, 0.3));
        double height = 0;
        for (std::size_t part = 0; part < column.values.size(); ++part) {
            const double bottom = plot.yOf(std::min(height, y.maximum));
            const double top = plot.yOf(std::min(height += column.values[part], y.maximum));
            canvas.painter.fillRect(QRectF(left, top, width, bottom - top),
                                    canvas.tint(theme.colourOf(chart.meanings[part]), column.isDimmed ? 0.25 : 1));
        }
        if (height > y.maximum) {
            const QPointF tip(band.center().x(), band.top() - 0.5 * em);
            canvas.painter.setPen(Qt::NoPen);
            canvas.painter.setBrush(theme.error);
            canvas.painter.drawPolygon(
                QPolygonF({tip, tip + QPointF(-0.3 * em, 0.5 * em), tip + QPointF(0.3 * em, 0.5 * em)}));
        }
        canvas.hits.push_back({band, column.key, column.tooltip});
    }

    const double line = plot.yOf(chart.budget.value);
    canvas.dashedLine({plot.area.left(), line, plot.area.right(), line});
    const double height = lineHeight(font) * static_cast<double>(label.size());
    const double top = std::max(rect.top(), std::min(line - height / 2, plot.area.bottom() - height));
    canvas.lines({plot.area.right() + 0.4 * em, top, labelWidth, height}, label, font, theme.text);
}

} // namespace npuscope
