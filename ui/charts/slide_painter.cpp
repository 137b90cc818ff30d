#include "ui/charts/slide_painter.h"

#include "ui/charts/figure_painter.h"
#include "ui/charts/slide_bodies.h"

namespace npuscope {

void paintSlide(QPainter& painter, const QRectF& rect, const Slide& slide, const Theme& theme)
{
    if (rect.isEmpty())
        return;
    // A rectangle of another shape than 16:9 gives the layout more room in one direction.
    const double scale = std::min(rect.width() / slideSize.width(), rect.height() / slideSize.height());
    painter.save();
    painter.fillRect(rect, theme.panel);
    painter.translate(rect.topLeft());
    painter.scale(scale, scale);
    const auto style = slideStyle(theme);
    Canvas canvas{painter, style};
    const auto room = paintCaptions(canvas, {{}, rect.size() / scale}, slide.figure);
    if (const auto* table = std::get_if<Table>(&slide.body))
        paintBody(canvas, room, *table);
    else if (const auto* statements = std::get_if<Statements>(&slide.body))
        paintBody(canvas, room, *statements);
    else
        paintChart(canvas, room, slide.figure);
    painter.restore();
}

} // namespace npuscope
