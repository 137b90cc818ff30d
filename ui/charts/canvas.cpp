#include "ui/charts/canvas.h"

#include <cmath>

namespace npuscope {

double Canvas::width(const QString& text, const QFont& font) const
{
    return std::ceil(QFontMetricsF(font, painter.device()).horizontalAdvance(text)) + 1;
}

void Canvas::text(const QRectF& rect, const QString& text, const QFont& font, const QColor& colour,
                  Qt::Alignment alignment) const
{
    painter.setFont(font);
    painter.setPen(colour);
    const auto line = QFontMetricsF(font, painter.device()).elidedText(text, Qt::ElideMiddle, rect.width());
    painter.drawText(rect, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextSingleLine | Qt::TextDontClip,
                     line);
}

void Canvas::hatch(const QRectF& rect) const
{
    // Each stripe is cut to the rectangle here, since not every output format can clip.
    const double spacing = 0.55 * style.em;
    QList<QLineF> stripes;
    const auto first = static_cast<int>(std::ceil((rect.left() + rect.top()) / spacing));
    for (int index = first; index * spacing < rect.right() + rect.bottom(); ++index) {
        const double sum = index * spacing;
        const double left = std::max(rect.left(), sum - rect.bottom());
        const double right = std::min(rect.right(), sum - rect.top());
        stripes.append({left, sum - left, right, sum - right});
    }
    auto colour = style.theme.panel;
    colour.setAlphaF(0.38F);
    painter.setPen(QPen(colour, 0.1 * style.em, Qt::SolidLine, Qt::FlatCap));
    painter.drawLines(stripes);
}

void Canvas::dashedLine(const QLineF& line) const
{
    painter.setPen(QPen(style.theme.text, 0.1 * style.em, Qt::DashLine, Qt::FlatCap));
    painter.drawLine(line);
}

int decimalsFor(double step)
{
    return std::max(0, static_cast<int>(-std::floor(std::log10(step) + 1e-9)));
}

double tickStep(double range, double count)
{
    const double rough = std::max(range, 1e-12) / std::max(count, 1.0);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double lead = rough / power;
    return power * (lead > 6.5 ? 10 : lead > 2.7 ? 5 : lead > 1.3 ? 2 : 1);
}

} // namespace npuscope
