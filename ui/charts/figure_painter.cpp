#include "ui/charts/figure_painter.h"

#include "ui/charts/flame_plot.h"
#include "ui/charts/plots.h"

namespace npuscope {
namespace {

/// Cuts pieces off the top and bottom of a rectangle, painting a caption into each.
class Captions {
public:
    Captions(Canvas& canvas, const QRectF& rect)
        : room(rect)
        , m_canvas(canvas)
        , m_theme(canvas.style.theme)
        , m_em(canvas.style.em)
    {
    }

    QRectF room;

    QRectF takeTop(double height)
    {
        room.setTop(room.top() + height);
        return {room.left(), room.top() - height, room.width(), height};
    }

    QRectF takeBottom(double height)
    {
        room.setBottom(room.bottom() - height);
        return {room.left(), room.bottom(), room.width(), height};
    }

    void title(const std::string& text)
    {
        const double scale = m_canvas.style.isSlide ? 1.8 : 1.2;
        m_canvas.text(takeTop(1.45 * scale * m_em), toQt(text), m_canvas.font(scale, QFont::DemiBold), m_theme.text);
    }

    void subtitle(const std::string& text)
    {
        if (!text.empty())
            paragraph(takeTop(heightOf(text, 1, room.width(), 2) + 0.2 * m_em), text, 1, m_theme.muted);
    }

    void legend(const std::vector<LegendEntry>& entries)
    {
        const auto font = m_canvas.font(0.95);
        QRectF line;
        for (const auto& entry : entries) {
            const double width = 1.3 * m_em + m_canvas.width(toQt(entry.label), font);
            if (line.width() < width)
                line = takeTop(1.8 * m_em);
            const QRectF swatch(line.left(), line.center().y() - 0.45 * m_em, 0.9 * m_em, 0.9 * m_em);
            m_canvas.painter.fillRect(swatch, m_theme.colourOf(entry.hatched ? Meaning::Whole : entry.meaning));
            if (entry.hatched)
                m_canvas.hatch(swatch);
            m_canvas.text(line.adjusted(1.3 * m_em, 0, 0, 0), toQt(entry.label), font, m_theme.text);
            line.setLeft(line.left() + width + 1.2 * m_em);
        }
    }

    void footer(const std::string& text)
    {
        if (text.empty())
            return;
        const auto rect = takeBottom(heightOf(text, 0.85, room.width(), 3));
        paragraph(rect, text, 0.85, m_theme.muted);
        m_canvas.hits.push_back({rect, {}, text});
        takeBottom(0.4 * m_em);
    }

    void warning(const std::string& text)
    {
        if (text.empty())
            return;
        const double padding = 0.5 * m_em;
        const auto box = takeBottom(heightOf(text, 0.95, room.width() - 3 * padding, 6) + 2 * padding);
        m_canvas.painter.fillRect(box, m_theme.tint(m_theme.warning, 0.13));
        m_canvas.painter.fillRect(QRectF(box.topLeft(), QSizeF(0.25 * m_em, box.height())), m_theme.warning);
        paragraph(box.adjusted(2 * padding, padding, -padding, -padding), text, 0.95, m_theme.text);
        takeBottom(0.4 * m_em);
    }

private:
    double heightOf(const std::string& text, double scale, double width, int mostLines) const
    {
        const QFontMetricsF metrics(m_canvas.font(scale), m_canvas.painter.device());
        return std::min(metrics.boundingRect({0, 0, width, 1e4}, Qt::TextWordWrap, toQt(text)).height(),
                        mostLines * std::ceil(metrics.lineSpacing()));
    }

    void paragraph(const QRectF& rect, const std::string& text, double scale, const QColor& colour)
    {
        m_canvas.painter.setFont(m_canvas.font(scale));
        m_canvas.painter.setPen(colour);
        m_canvas.painter.drawText(rect, Qt::TextWordWrap, toQt(text));
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    double m_em;
};

void paintPlot(Canvas& canvas, const QRectF& rect, const NoChart& empty)
{
    const double side = std::max(0.0, (rect.width() - 32 * canvas.style.em) / 2);
    canvas.painter.setFont(canvas.font(1.08));
    canvas.painter.setPen(canvas.style.theme.muted);
    canvas.painter.drawText(rect.adjusted(side, 0, -side, 0), Qt::AlignCenter | Qt::TextWordWrap, toQt(empty.advice));
}

} // namespace

QRectF paintCaptions(Canvas& canvas, const QRectF& rect, const Figure& figure)
{
    canvas.painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    canvas.painter.fillRect(rect, canvas.style.theme.panel);
    const double margin = (canvas.style.isSlide ? 2.6 : 1.1) * canvas.style.em;
    Captions captions(canvas, rect.adjusted(margin, 0.75 * margin, -margin, -0.65 * margin));
    captions.title(figure.title);
    captions.subtitle(figure.subtitle);
    captions.legend(figure.legend);
    captions.takeTop(0.3 * margin);
    captions.footer(figure.footer);
    captions.warning(figure.warning);
    return captions.room;
}

void paintFigure(Canvas& canvas, const QRectF& rect, const Figure& figure, std::optional<Interval> flameView)
{
    const auto room = paintCaptions(canvas, rect, figure);
    if (room.height() < 5 * canvas.style.em || room.width() < 10 * canvas.style.em)
        return;
    std::visit(
        [&]<typename Chart>(const Chart& chart) {
            if constexpr (std::is_same_v<Chart, std::shared_ptr<const FlameChart>>)
                paintFlame(canvas, FlameLayout(room, *chart, canvas.style), *chart,
                           flameView.value_or(Interval{0, chart->extent()}));
            else
                paintPlot(canvas, room, chart);
        },
        figure.chart);
}

} // namespace npuscope
