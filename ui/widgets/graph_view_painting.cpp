// What the graph view paints over and beside the graph's picture.

#include "ui/widgets/graph_view.h"

#include "ui/charts/figure_painter.h"

#include <algorithm>

namespace npuscope {

void GraphView::paintEvent(QPaintEvent* event)
{
    if (!m_chart) {
        FigureView::paintEvent(event);
        return;
    }
    QPainter painter(this);
    const auto style = chartStyle();
    Canvas canvas{painter, style};
    if (!m_layout) {
        paintCaptions(canvas, rect(), figure());
        return;
    }
    painter.setClipRegion(QRegion(rect()) - m_room);
    paintCaptions(canvas, rect(), figure());
    painter.setClipping(false);
    m_picture.paint(canvas, m_room, *m_layout, m_camera, m_cardMatches);
    paintMap(canvas);
    paintMarks(canvas);
}

QRect GraphView::mapRect() const
{
    if (!m_layout || m_camera.showsAll())
        return {};
    // It is stretched to three times its width, which makes it easier to drag along.
    const double width = 3 * m_mapStrip.height() * m_layout->scene.width / m_layout->scene.height;
    return {m_mapStrip.topLeft(),
            QSize(std::min(qRound(std::max(width, 60.0)), m_mapStrip.width()), m_mapStrip.height())};
}

void GraphView::paintMap(Canvas& canvas)
{
    const auto& theme = canvas.style.theme;
    const auto map = mapRect();
    const auto hint = toQt(std::string(hasFoldedBlocks() ? "Double-click opens a stack · " : "")
                           + "H next heaviest · W/S zoom · drag pans · 0 shows all");
    if (canvas.width(hint, canvas.font(0.92)) + canvas.style.em < m_mapStrip.width() - map.width())
        canvas.text(m_mapStrip, hint, canvas.font(0.92), theme.muted, Qt::AlignRight);
    if (map.isEmpty())
        return;
    m_picture.paintMap(canvas, map, *m_layout, m_cardMatches);
    canvas.painter.setPen(theme.line);
    canvas.painter.drawRect(map);
    const auto toMap = QTransform::fromTranslate(map.left(), map.top())
                           .scale(map.width() / m_layout->scene.width, map.height() / m_layout->scene.height);
    for (const int card : selectedCards())
        canvas.painter.fillRect(toMap.mapRect(boundsOf({card})).adjusted(-1, -1, 1, 1), theme.accent);
    canvas.painter.setPen(QPen(theme.text, 1.5));
    canvas.painter.drawRect(toMap.mapRect(m_camera.visible()) & QRectF(map));
}

void GraphView::paintMarks(Canvas& canvas) const
{
    auto& painter = canvas.painter;
    const auto& theme = canvas.style.theme;
    const auto selected = selectedCards();
    const double scale = m_camera.scale();
    painter.setClipRect(m_room);
    painter.translate(m_room.topLeft() + m_camera.origin());
    painter.scale(scale, scale);
    const auto visible = m_camera.visible();
    for (const auto& wire : m_layout->scene.wires) {
        if (selected.size() == 1 && (wire.from == selected.front() || wire.to == selected.front())
            && visible.intersects(toQt(wire.bounds)))
            paintWire(canvas, wire, theme.accent, 2);
    }
    const auto ring = [&](int card, const QColor& colour, double pixels) {
        const auto rect = boundsOf({card}).adjusted(-2, -2, 2, 2);
        painter.setPen(QPen(colour, pixels / scale));
        if (visible.intersects(rect))
            painter.drawRoundedRect(rect, 7, 7);
    };
    if (m_hovered >= 0)
        ring(m_hovered, theme.muted, 1.2);
    for (const int card : selected)
        ring(card, theme.accent, 2.4);
}

} // namespace npuscope
