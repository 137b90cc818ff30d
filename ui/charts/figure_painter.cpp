#include "ui/charts/figure_painter.h"

#include "ui/charts/flame_plot.h"
#include "ui/charts/graph_plot.h"
#include "ui/charts/plots.h"

#include <array>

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
        if (!m_canvas.style.isSlide) {
            // A second line is worth its height only where the chart keeps enough.
            const auto font = m_canvas.font(1.2, QFont::DemiBold);
            const auto lines = m_canvas.wrap(toQt(text), font, room.width(), room.height() > 24 * m_em ? 2 : 1);
            for (const auto& line : lines.isEmpty() ? QStringList{QString()} : lines)
                m_canvas.text(takeTop(1.74 * m_em), line, font, m_theme.text);
            return;
        }
        // Each is a size and a number of lines; the first that holds the whole title is taken.
        constexpr std::array<std::pair<double, int>, 5> settings{{{1.8, 1}, {1.6, 1}, {1.6, 2}, {1.4, 2}, {1.2, 2}}};
        QFont font;
        for (const auto& [scale, mostLines] : settings) {
            font = m_canvas.font(scale, QFont::DemiBold);
            if (m_canvas.wrap(toQt(text), font, room.width(), mostLines + 1).size() <= mostLines)
                break;
        }
        paragraphOnTop(text, font, 2, m_theme.text);
        takeTop(0.3 * m_em);
    }

    void subtitle(const std::string& text)
    {
        if (text.empty())
            return;
        paragraphOnTop(text, m_canvas.font(), 2, m_theme.muted);
        takeTop((m_canvas.style.isSlide ? 0.4 : 0.2) * m_em);
    }

    void legend(const std::vector<LegendEntry>& entries)
    {
        // A long legend shrinks and shortens its names, so as to take about three lines.
        const bool isLong = entries.size() > 12;
        const double em = (isLong ? smallestText : 1) * m_em;
        const auto font = m_canvas.font(0.95 * em / m_em);
        const double perLine = std::max(1.0, std::ceil(static_cast<double>(entries.size()) / (isLong ? 4 : 3)));
        double all = 0;
        for (const auto& entry : entries)
            all += 2.5 * em + m_canvas.width(toQt(entry.label), font);
        const double widest = all < 2.5 * room.width()
            ? room.width()
            : std::max((isLong ? 6 : 14) * em, room.width() / perLine - 1.21 * em);
        const double lowestLine = room.top() + std::max(2 * em, 0.3 * room.height());
        QRectF line;
        for (auto left = entries.size(); const auto& entry : entries) {
            const double width = std::min(1.3 * em + m_canvas.width(toQt(entry.label), font), widest);
            if (line.width() < width && room.top() > lowestLine && left > 1) {
                m_canvas.text(takeTop(1.8 * em), QStringLiteral("and %1 more").arg(left), font, m_theme.muted);
                return;
            }
            --left;
            if (line.width() < width)
                line = takeTop(1.8 * em);
            const QRectF swatch(line.left(), line.center().y() - 0.45 * em, 0.9 * em, 0.9 * em);
            m_canvas.painter.fillRect(swatch, m_theme.colourOf(entry.hatched ? Meaning::Whole : entry.meaning));
            if (entry.hatched)
                m_canvas.hatch(swatch);
            m_canvas.text({line.left() + 1.3 * em, line.top(), width - 1.3 * em, line.height()}, toQt(entry.label),
                          font, m_theme.text);
            line.setLeft(line.left() + width + 1.2 * em);
        }
    }

    void footer(const std::string& text)
    {
        if (text.empty())
            return;
        const auto font = m_canvas.font(0.85);
        const auto lines = m_canvas.wrap(toQt(text), font, room.width(), 3);
        // The bars between a footer's sources are taller than any letter.
        const double pitch = lineHeight(font) + 0.1 * m_em;
        const auto rect = takeBottom(pitch * static_cast<double>(lines.size()));
        for (qsizetype line = 0; line < lines.size(); ++line)
            m_canvas.text({rect.left(), rect.top() + pitch * static_cast<double>(line), rect.width(), pitch},
                          lines[line], font, m_theme.muted);
        m_canvas.hits.push_back({rect, {}, text});
        takeBottom((m_canvas.style.isSlide ? 0.7 : 0.4) * m_em);
    }

    void warning(const std::string& text)
    {
        if (text.empty())
            return;
        const double padding = 0.5 * m_em;
        const auto font = m_canvas.font(0.95);
        const auto lines = m_canvas.wrap(toQt(text), font, room.width() - 3 * padding, m_canvas.style.isSlide ? 4 : 6);
        const auto box = takeBottom(lineHeight(font) * static_cast<double>(lines.size()) + 2 * padding);
        m_canvas.painter.fillRect(box, m_canvas.tint(m_theme.warning, 0.13));
        m_canvas.painter.fillRect(QRectF(box.topLeft(), QSizeF(0.25 * m_em, box.height())), m_theme.warning);
        m_canvas.lines(box.adjusted(2 * padding, padding, -padding, -padding), lines, font, m_theme.text);
        takeBottom(0.4 * m_em);
    }

private:
    void paragraphOnTop(const std::string& text, const QFont& font, int mostLines, const QColor& colour)
    {
        const auto lines = m_canvas.wrap(toQt(text), font, room.width(), mostLines);
        m_canvas.lines(takeTop(lineHeight(font) * static_cast<double>(lines.size())), lines, font, colour);
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    double m_em;
};

void paintPlot(Canvas& canvas, const QRectF& rect, const NoChart& empty)
{
    const double side = std::max(0.0, (rect.width() - 32 * canvas.style.em) / 2);
    const auto font = canvas.font(canvas.style.isSlide ? 1.4 : 1.08);
    const auto lines = canvas.wrap(toQt(empty.advice), font, rect.width() - 2 * side,
                                   static_cast<int>(rect.height() / lineHeight(font)));
    const double above = (rect.height() - lineHeight(font) * static_cast<double>(lines.size())) / 2;
    canvas.lines(rect.adjusted(side, above, -side, 0), lines, font, canvas.style.theme.muted, Qt::AlignHCenter);
}

} // namespace

QRectF paintCaptions(Canvas& canvas, const QRectF& rect, const Figure& figure)
{
    canvas.painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    if (!canvas.style.isTransparent)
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

void paintChart(Canvas& canvas, const QRectF& room, const Figure& figure, std::optional<Interval> flameView)
{
    if (room.height() < 5 * canvas.style.em || room.width() < 10 * canvas.style.em)
        return;
    std::visit(
        [&]<typename Chart>(const Chart& chart) {
            if constexpr (std::is_same_v<Chart, std::shared_ptr<const FlameChart>>)
                paintFlame(canvas, FlameLayout(room, *chart, canvas.style), *chart,
                           flameView.value_or(chart->focus.value_or(Interval{0, chart->extent()})));
            else if constexpr (std::is_same_v<Chart, std::shared_ptr<const GraphChart>>)
                paintPlot(canvas, room, *chart);
            else
                paintPlot(canvas, room, chart);
        },
        figure.chart);
}

void paintFigure(Canvas& canvas, const QRectF& rect, const Figure& figure, std::optional<Interval> flameView)
{
    paintChart(canvas, paintCaptions(canvas, rect, figure), figure, flameView);
}

} // namespace npuscope
