#include "ui/charts/graph_plot.h"

#include <algorithm>
#include <array>
#include <map>

namespace npuscope {
namespace {

class ScenePainter {
public:
    explicit ScenePainter(Canvas& canvas)
        : m_canvas(canvas)
        , m_painter(canvas.painter)
    {
    }

    QColor colourOf(const ScenePaint& paint) const
    {
        const auto& theme = m_canvas.style.theme;
        switch (paint.role) {
        case ScenePaint::Role::Background:
            return theme.panel;
        case ScenePaint::Role::Text:
            return theme.tint(theme.text, paint.strength);
        case ScenePaint::Role::Muted:
            return theme.tint(theme.muted, paint.strength);
        case ScenePaint::Role::Warning:
            return theme.warning;
        case ScenePaint::Role::Colour:
            return paint.strength < 1 ? m_canvas.tint(theme.colourOf(paint.meaning), paint.strength)
                                      : theme.colourOf(paint.meaning);
        case ScenePaint::Role::Ink:
            return inkOn(theme.colourOf(paint.meaning));
        case ScenePaint::Role::None:
            break;
        }
        return Qt::transparent;
    }

    void shape(const SceneShape& shape)
    {
        if (shape.outline.role == ScenePaint::Role::None)
            m_painter.setPen(Qt::NoPen);
        else
            m_painter.setPen(QPen(colourOf(shape.outline), 1, shape.isDashed ? Qt::DashLine : Qt::SolidLine));
        m_painter.setBrush(colourOf(shape.fill));
        m_painter.drawRoundedRect(toQt(shape.rect), shape.radius, shape.radius);
        m_painter.setBrush(Qt::NoBrush);
    }

    void text(const SceneText& text)
    {
        m_canvas.text(toQt(text.rect), toQt(text.words), fontOf(text.size, text.isBold), colourOf(text.paint),
                      text.isAtRight ? Qt::AlignRight : Qt::AlignLeft);
    }

    void box(const SceneBox& box)
    {
        for (const auto& part : box.shapes)
            shape(part);
        for (const auto& line : box.texts)
            text(line);
    }

    /// From afar a card is a patch of its colour, with its type and share while those can be read.
    void patch(const SceneBox& box, const GraphCard& card, bool hasWords)
    {
        const auto meaning = card.isTerminal() ? Meaning::Remainder : card.meaning;
        const auto fill = colourOf({ScenePaint::Role::Colour, meaning == Meaning::Cool ? Meaning::Remainder : meaning});
        const auto rect = toQt(box.rect);
        m_painter.fillRect(rect, fill);
        if (!hasWords)
            return;
        const bool isOperator = card.kind == GraphCard::Kind::Operator;
        const auto name = isOperator || card.share.empty()
            ? card.title.substr(isOperator ? card.title.find(' ') + 1 : 0)
            : card.share;
        const auto& font = fontOf(22, !isOperator);
        const auto words = QFontMetricsF(font).elidedText(toQt(name), Qt::ElideRight, rect.width() - 10);
        m_canvas.text(rect, words, font, inkOn(fill), Qt::AlignHCenter);
    }

private:
    const QFont& fontOf(double size, bool isBold)
    {
        const auto [entry, isNew] = m_fonts.try_emplace({size, isBold});
        if (isNew) {
            entry->second = m_canvas.font(size / m_canvas.style.em, isBold ? QFont::DemiBold : QFont::Normal);
            // The scene is scaled as a whole, so the canvas's least size does not apply.
            entry->second.setPixelSize(qRound(size));
            entry->second.setHintingPreference(QFont::PreferNoHinting);
        }
        return entry->second;
    }

    Canvas& m_canvas;
    QPainter& m_painter;
    std::map<std::pair<double, bool>, QFont> m_fonts;
};

} // namespace

void paintWire(Canvas& canvas, const SceneWire& wire, const QColor& colour, double width)
{
    const double head = 3 + 1.5 * width;
    QPolygonF line;
    line.reserve(std::ssize(wire.points));
    for (const auto& point : wire.points)
        line.append({point.x, point.y});
    const auto tip = line.back();
    line.back().ry() -= head - 1;
    canvas.painter.setPen(QPen(colour, width, Qt::SolidLine, Qt::FlatCap, Qt::BevelJoin));
    canvas.painter.drawPolyline(line);
    const std::array arrow{tip, tip + QPointF(-0.65 * head, -head), tip + QPointF(0.65 * head, -head)};
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(colour);
    canvas.painter.drawPolygon(arrow.data(), static_cast<int>(arrow.size()));
    canvas.painter.setBrush(Qt::NoBrush);
}

void paintPlot(Canvas& canvas, const QRectF& rect, const GraphChart& chart)
{
    // On a slide this is 10 pt.
    const auto fitted = fitGraph(chart, rect.width(), rect.height(), std::max(10.0, canvas.style.em * 20 / 26));
    canvas.painter.save();
    canvas.painter.translate(rect.left() + fitted.offset.x, rect.top() + fitted.offset.y);
    canvas.painter.scale(fitted.scale, fitted.scale);
    // A fitted scene is measured in a slide's typeface, wherever it is shown.
    auto style = canvas.style;
    style.isSlide = true;
    Canvas slide{canvas.painter, style};
    ScenePainter painter(slide);
    for (const auto& group : fitted.scene.groups)
        painter.box(group);
    for (const auto& wire : fitted.scene.wires)
        paintWire(canvas, wire, painter.colourOf(wirePaint), wireWidth);
    for (const auto& card : fitted.scene.cards)
        painter.box(card);
    for (const auto& label : fitted.scene.labels)
        painter.text(label);
    canvas.painter.restore();
}

void paintGraph(Canvas& canvas, const GraphLayout& layout, const QRectF& visible, double scale,
                const std::vector<bool>& matches)
{
    const bool hasDetail = scale >= 0.55;
    const bool hasWords = scale >= 0.28;
    const bool hasWires = scale >= 0.14;
    // Arrows and outlines reach a little beyond their rectangles.
    const auto reach = visible.adjusted(-6, -6, 6, 6);
    const auto shows = [&](const SceneRect& rect) { return reach.intersects(toQt(rect)); };
    const auto& scene = layout.scene;
    ScenePainter painter(canvas);
    for (const auto& group : scene.groups) {
        if (shows(group.rect) && hasDetail)
            painter.box(group);
        else if (shows(group.rect))
            painter.shape(group.shapes.front());
    }
    for (const auto& wire : scene.wires) {
        if (hasWires && shows(wire.bounds))
            paintWire(canvas, wire, painter.colourOf(wirePaint), hasDetail ? wireWidth : 2);
    }
    for (const auto& card : scene.cards) {
        if (!shows(card.rect))
            continue;
        canvas.painter.setOpacity(matches.empty() || matches[card.index] ? 1 : 0.25);
        if (hasDetail)
            painter.box(card);
        else
            painter.patch(card, layout.graph.cards[card.index], hasWords);
    }
    canvas.painter.setOpacity(1);
    for (const auto& label : scene.labels) {
        if (hasDetail && shows(label.rect))
            painter.text(label);
    }
}

} // namespace npuscope
