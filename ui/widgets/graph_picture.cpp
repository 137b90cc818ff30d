#include "ui/widgets/graph_picture.h"

namespace npuscope {

void GraphPicture::forget()
{
    m_scale = 0;
    m_map = {};
}

void GraphPicture::paint(Canvas& canvas, const QRect& room, const GraphLayout& layout, const GraphCamera& camera,
                         const std::vector<bool>& matches)
{
    const auto& theme = canvas.style.theme;
    if (std::exchange(m_background, theme.panel) != theme.panel)
        forget();
    const double ratio = canvas.painter.device()->devicePixelRatioF();
    const auto origin = (camera.origin() * ratio).toPoint();
    const double scale = camera.scale() * ratio;
    if (m_picture.size() != room.size() * ratio) {
        m_picture = QPixmap(room.size() * ratio);
        m_scale = 0;
    }
    m_picture.setDevicePixelRatio(1);
    QRegion exposed;
    if (std::exchange(m_scale, scale) != scale)
        exposed = m_picture.rect();
    else if (origin != m_origin)
        m_picture.scroll(origin.x() - m_origin.x(), origin.y() - m_origin.y(), m_picture.rect(), &exposed);
    m_origin = origin;

    for (const auto& strip : exposed) {
        QPainter painter(&m_picture);
        painter.setClipRect(strip);
        painter.fillRect(strip, theme.panel);
        painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
        painter.translate(origin);
        painter.scale(scale, scale);
        Canvas inside{painter, canvas.style};
        paintGraph(inside, layout, painter.transform().inverted().mapRect(QRectF(strip)), camera.scale(), matches);
    }
    m_picture.setDevicePixelRatio(ratio);
    canvas.painter.drawPixmap(room.topLeft(), m_picture);
}

void GraphPicture::paintMap(Canvas& canvas, const QRect& rect, const GraphLayout& layout,
                            const std::vector<bool>& matches)
{
    const double ratio = canvas.painter.device()->devicePixelRatioF();
    if (m_map.size() != rect.size() * ratio) {
        m_map = QPixmap(rect.size() * ratio);
        m_map.fill(canvas.style.theme.panel);
        QPainter painter(&m_map);
        painter.setRenderHint(QPainter::Antialiasing);
        const auto& scene = layout.scene;
        painter.scale(m_map.width() / scene.width, m_map.height() / scene.height);
        Canvas inside{painter, canvas.style};
        paintGraph(inside, layout, {0, 0, scene.width, scene.height}, 0, matches);
        painter.end();
        m_map.setDevicePixelRatio(ratio);
    }
    canvas.painter.drawPixmap(rect.topLeft(), m_map);
}

} // namespace npuscope
