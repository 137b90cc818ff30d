#include "ui/charts/plots.h"

#include "ui/charts/label_placement.h"
#include "ui/charts/qt_charts_adapter.h"

#include <cmath>

namespace npuscope {
namespace {

class BarPlot {
public:
    BarPlot(Canvas& canvas, const QRectF& rect, const BarChart& chart)
        : m_canvas(canvas)
        , m_theme(canvas.style.theme)
        , m_chart(chart)
        , m_em(canvas.style.em)
        , m_rect(rect.adjusted(0, chart.marker ? 1.6 * m_em : 0, 0, 0))
    {
        // Few rows fill a slide, in larger type, but do not swell to fill a window. Many rows shrink their text.
        const bool isSlide = canvas.style.isSlide;
        const double axisHeight = 3.9 * m_em;
        const auto rows = static_cast<double>(chart.rows.size());
        m_band = (m_rect.height() - axisHeight) / rows;
        if (!isSlide)
            m_band = std::min(m_band, (chart.sideBySide ? 9 : 7) * m_em);
        m_rect.setHeight(m_band * rows + axisHeight);
        const double largest = isSlide ? std::clamp(m_band / (3.6 * m_em), 1.0, 1.35) : 1;
        m_text = std::clamp(m_band / 1.2, 0.45 * m_em, largest * m_em);
        m_stride = static_cast<std::size_t>(std::ceil(1.1 * m_text / std::max(m_band, 0.01)));
        for (const auto& row : chart.rows)
            m_barsInRow = std::max(m_barsInRow, chart.sideBySide ? static_cast<double>(row.segments.size()) : 1);
    }

    void paint()
    {
        double labelWidth = 0;
        for (const auto& row : m_chart.rows) {
            const auto lines = labelLines(row);
            for (qsizetype line = 0; line < lines.size(); ++line)
                labelWidth = std::max(labelWidth, m_canvas.width(lines[line], line == 0 ? fontOf(row) : noteFont()));
        }
        // Names that would be cut short beside the bars go above them, where there is the height for that.
        const double widest = (m_canvas.style.isSlide && m_chart.rows.size() <= 2 ? 0 : 0.3) * m_rect.width();
        m_hasLabelsAbove = labelWidth > widest && m_band >= (m_chart.sideBySide ? 4.2 : 3) * m_text;
        m_labelWidth = m_hasLabelsAbove ? 0 : std::min(labelWidth, 0.42 * m_rect.width());
        const auto area = m_rect.adjusted(m_hasLabelsAbove ? 0 : m_labelWidth + 0.3 * m_em,
                                          m_hasLabelsAbove ? 0.6 * m_text : 0, 0, 0);
        m_plot =
            drawBars(m_canvas, area, m_chart, {0, axisEnd(area.width() - 3 * m_em), m_chart.axisTitle}, thickness());
        const double band = m_plot.area.height() / static_cast<double>(m_chart.rows.size());
        for (std::size_t index = 0; index < m_chart.rows.size(); ++index) {
            m_isLabelled = index % m_stride == 0;
            paintRow(m_chart.rows[index],
                     {m_rect.left(), m_plot.area.top() + band * static_cast<double>(index), m_rect.width(), band});
        }
        paintGrid();
        if (m_chart.marker)
            paintMarker(*m_chart.marker);
    }

private:
    double thickness() const
    {
        return std::min({m_chart.sideBySide ? 0.74 : 0.66, m_hasLabelsAbove ? 1 - 1.9 * m_text / m_band : 1,
                         (m_chart.sideBySide ? 12 : 9) * m_em / m_band});
    }

    QFont fontOf(const BarRow& row) const
    {
        return m_canvas.font(m_text / m_em, row.isTotal ? QFont::DemiBold : QFont::Normal);
    }

    QFont noteFont() const { return m_canvas.font(0.85 * m_text / m_em); }

    /// The size of the text after each of the bars that lie side by side.
    double sideText() const { return std::min(m_text, m_band * thickness() / m_barsInRow / 1.05); }
    bool labelsEachBar() const { return m_chart.sideBySide && sideText() >= 0.7 * m_em; }

    QStringList labelLines(const BarRow& row) const
    {
        auto label = toQt(row.label);
        if (m_band < 2.4 * m_text || !label.contains(u'\n'))
            return {label.replace(u'\n', QStringLiteral(" · "))};
        return {label.section(u'\n', 0, 0), label.section(u'\n', 1)};
    }

    /// Bars side by side that are too thin for a label each share one.
    QString endLabelOf(const BarRow& row) const
    {
        QStringList parts{toQt(row.endLabel)};
        for (const auto& segment : row.segments) {
            if (m_chart.sideBySide && !labelsEachBar())
                parts.prepend(toQt(segment.label));
        }
        parts.removeAll(QString());
        return parts.join(u" · ");
    }

    /// Far enough for every bar and for the label after it.
    double axisEnd(double pixels) const
    {
        double end = m_chart.marker ? 1.08 * m_chart.marker->value : 0;
        for (const auto& row : m_chart.rows) {
            double value = 0;
            double width = 0;
            for (const auto& segment : row.segments) {
                value = m_chart.sideBySide ? std::max(value, segment.value) : value + segment.value;
                if (labelsEachBar())
                    width = std::max(width, m_canvas.width(toQt(segment.label), fontOf(row)) + 0.4 * m_em);
            }
            width += m_canvas.width(endLabelOf(row), fontOf(row)) + 0.6 * m_em;
            end = std::max(end, (row.offset + value) / std::max(0.45, 1 - width / pixels));
        }
        return end > 0 ? end : 1;
    }

    /// Drawn last and around the bars and labels, so that these need no background of their own.
    void paintGrid()
    {
        auto obstacles = m_labels;
        obstacles.insert(obstacles.end(), m_bars.begin(), m_bars.end());
        m_canvas.painter.setPen(gridPen(m_canvas));
        for (int tick = 0; tick * m_plot.xStep <= m_plot.x.maximum; ++tick)
            drawLineAround(m_canvas.painter, m_plot.xOf(tick * m_plot.xStep), {m_plot.area.top(), m_plot.area.bottom()},
                           obstacles);
    }

    void paintMarker(const Marker& marker)
    {
        const double x = m_plot.xOf(marker.value);
        m_canvas.painter.setPen(QPen(m_theme.text, 0.1 * m_em, Qt::DashLine, Qt::FlatCap));
        drawLineAround(m_canvas.painter, x, {m_rect.top() - 0.1 * m_em, m_plot.area.bottom()}, m_labels);
        const auto font = m_canvas.font(0.92 * std::clamp(m_text / m_em, 1.0, 1.2), QFont::Medium);
        const double width = std::min(m_canvas.width(toQt(marker.label), font), m_rect.width());
        const double left = std::max(m_rect.left(), std::min(x - width / 2, m_rect.right() - width));
        m_canvas.text({left, m_rect.top() - 1.5 * m_em, width, 1.3 * m_em}, toQt(marker.label), font, m_theme.text);
    }

    /// Returns where it ends.
    double paintLabelAt(const QPointF& start, const QString& label, const QFont& font, const QColor& colour)
    {
        if (label.isEmpty() || !m_isLabelled)
            return start.x();
        const QRectF rect(start.x(), start.y() - lineHeight(font) / 2,
                          std::min(m_canvas.width(label, font), m_rect.right() - start.x()), lineHeight(font));
        m_canvas.text(rect, label, font, colour);
        m_labels.push_back(rect.adjusted(-0.2 * m_em, 0, 0.2 * m_em, 0));
        return rect.right();
    }

    void paintRowLabel(const BarRow& row, const QRectF& band)
    {
        const auto lines = labelLines(row);
        if (m_hasLabelsAbove) {
            paintLabelAt({m_plot.area.left(), band.center().y() - band.height() * thickness() / 2 - 0.75 * m_text},
                         lines.join(u" · "), fontOf(row), m_theme.text);
            return;
        }
        const double shift = lines.size() > 1 ? 0.58 * m_text : 0;
        const QRectF rect(band.left(), band.top(), m_labelWidth, band.height());
        m_canvas.text(rect.translated(0, -shift), lines[0], fontOf(row), m_theme.text, Qt::AlignRight);
        if (lines.size() > 1)
            m_canvas.text(rect.translated(0, shift), lines[1], noteFont(), m_theme.muted, Qt::AlignRight);
    }

    void paintLabelOn(const BarSegment& segment, const QRectF& bar)
    {
        // A label in large type falls back to the ordinary size, and then to two lines, before it is left out.
        const auto label = toQt(segment.label);
        const double room = bar.width() - 0.6 * m_em;
        const double small = std::min(m_text, m_em);
        for (const auto& [size, mostLines] : {std::pair(m_text, 1), std::pair(small, 1), std::pair(small, 3)}) {
            const auto font = m_canvas.font(0.92 * size / m_em, QFont::Medium);
            const auto lines = mostLines == 1 ? QStringList{label} : m_canvas.wrap(label, font, room, mostLines);
            double width = 0;
            for (const auto& line : lines)
                width = std::max(width, m_canvas.width(line, font));
            const double height = lineHeight(font) * static_cast<double>(lines.size());
            if (width > room || height > bar.height() || lines.join(u' ') != label)
                continue;
            const QRectF rect(bar.center().x() - width / 2, bar.center().y() - height / 2, width, height);
            const auto fill = m_theme.colourOf(segment.meaning);
            if (segment.hatched)
                m_canvas.painter.fillRect(rect.adjusted(-0.15 * m_em, 0, 0.15 * m_em, 0), fill);
            m_canvas.lines(rect, lines, font, inkOn(fill), Qt::AlignHCenter);
            m_labels.push_back(rect);
            return;
        }
    }

    /// Returns where it ends, with any label after it.
    double paintSegment(const BarRow& row, const BarSegment& segment, const QRectF& bar)
    {
        m_canvas.hits.push_back({bar, row.key, segment.tooltip});
        m_bars.push_back(bar);
        if (segment.hatched)
            m_canvas.hatch(bar);
        if (labelsEachBar())
            return paintLabelAt({bar.right() + 0.4 * m_em, bar.center().y()}, toQt(segment.label),
                                m_canvas.font(sideText() / m_em, fontOf(row).weight()), m_theme.text);
        if (m_chart.sideBySide)
            return bar.right();
        if (&segment != &row.segments.back() && bar.width() > 3)
            m_canvas.painter.fillRect(QRectF(bar.right() - 1, bar.top(), 1, bar.height()), m_theme.panel);
        if (!segment.label.empty())
            paintLabelOn(segment, bar);
        return bar.right();
    }

    void paintRow(const BarRow& row, const QRectF& band)
    {
        m_canvas.hits.push_back({band, row.key, row.label});
        if (m_isLabelled)
            paintRowLabel(row, band);
        const double full = band.height() * thickness();
        const double height = full / m_barsInRow;
        // Qt Charts puts a row's first bar lowest.
        QRectF bar(m_plot.xOf(row.offset), band.center().y() + full / 2 - height, 0, height);
        double end = bar.right();
        for (const auto& segment : row.segments) {
            if (!m_chart.sideBySide)
                bar.moveLeft(bar.right());
            bar.setWidth(m_plot.xOf(segment.value) - m_plot.xOf(0));
            end = std::max(end, paintSegment(row, segment, bar));
            if (m_chart.sideBySide)
                bar.translate(0, -height);
        }
        paintLabelAt({end + 0.4 * m_em, band.center().y()}, endLabelOf(row), fontOf(row),
                     row.segments.empty() ? m_theme.muted : m_theme.text);
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const BarChart& m_chart;
    double m_em;
    QRectF m_rect;
    double m_band = 0;
    /// The size of a row's text in pixels.
    double m_text = 0;
    double m_barsInRow = 1;
    /// Where rows are thinner than the smallest text, only one in so many is labelled.
    std::size_t m_stride = 1;
    bool m_isLabelled = true;
    double m_labelWidth = 0;
    bool m_hasLabelsAbove = false;
    Plot m_plot;
    std::vector<QRectF> m_bars;
    std::vector<QRectF> m_labels;
};

} // namespace

void paintPlot(Canvas& canvas, const QRectF& rect, const BarChart& chart)
{
    if (chart.rows.empty())
        return;
    // Reversed, so that bars side by side read from the top in the order of the legend.
    auto ordered = chart;
    for (auto& row : ordered.rows) {
        if (chart.sideBySide)
            std::ranges::reverse(row.segments);
    }
    BarPlot(canvas, rect, ordered).paint();
}

} // namespace npuscope
