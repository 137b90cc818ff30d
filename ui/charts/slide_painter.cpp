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
    const QRectF page({}, rect.size() / scale);
    if (std::holds_alternative<Cover>(slide.body))
        paintCover(canvas, page, slide.figure);
    else if (const auto* table = std::get_if<Table>(&slide.body))
        paintBody(canvas, paintCaptions(canvas, page, slide.figure), *table);
    else if (const auto* statements = std::get_if<Statements>(&slide.body))
        paintBody(canvas, paintCaptions(canvas, page, slide.figure), *statements);
    else
        paintFigure(canvas, page, slide.figure);
    painter.restore();
}

} // namespace npuscope
