#include "ui/charts/plots.h"

#include "ui/charts/qt_charts_adapter.h"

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
        // Few rows do not swell to fill the height, and many shrink their text so as not to overlap.
        const double axisHeight = 3.9 * m_em;
        const auto rows = static_cast<double>(chart.rows.size());
        m_band = std::min((m_rect.height() - axisHeight) / rows, (chart.sideBySide ? 9 : 7) * m_em);
        m_rect.setHeight(m_band * rows + axisHeight);
        m_textScale = std::clamp(m_band / (chart.sideBySide ? 2.8 : 1.25) / m_em, 0.4, 1.0);
    }

    void paint()
    {
        double labelWidth = 0;
        for (const auto& row : m_chart.rows) {
            for (const auto& line : labelLines(row))
                labelWidth = std::max(labelWidth, m_canvas.width(line, fontOf(row)));
        }
        // Names that would be cut short beside the bars go above them, where there is the height for that.
        const double widest = 0.3 * m_rect.width();
        m_hasLabelsAbove = labelWidth > widest && m_band >= (m_chart.sideBySide ? 4.2 : 3) * m_em;
        m_labelWidth = m_hasLabelsAbove ? 0 : std::min(labelWidth, 1.6 * widest);
        const auto area =
            m_rect.adjusted(m_hasLabelsAbove ? 0 : m_labelWidth + 0.3 * m_em, m_hasLabelsAbove ? 0.6 * m_em : 0, 0, 0);
        m_plot =
            drawBars(m_canvas, area, m_chart, {0, axisEnd(area.width() - 3 * m_em), m_chart.axisTitle}, thickness());
        if (m_chart.marker)
            paintMarker(*m_chart.marker);
        const double band = m_plot.area.height() / static_cast<double>(m_chart.rows.size());
        for (std::size_t index = 0; index < m_chart.rows.size(); ++index)
            paintRow(m_chart.rows[index],
                     {m_rect.left(), m_plot.area.top() + band * static_cast<double>(index), m_rect.width(), band});
    }

private:
    double thickness() const
    {
        return std::min(m_chart.sideBySide ? 0.74 : 0.66, m_hasLabelsAbove ? 1 - 1.9 * m_em / m_band : 1);
    }

    QFont fontOf(const BarRow& row) const
    {
        return m_canvas.font(m_textScale, row.isTotal ? QFont::DemiBold : QFont::Normal);
    }

    QStringList labelLines(const BarRow& row) const
    {
        auto label = toQt(row.label);
        return m_band >= 2.4 * m_em ? label.split(u'\n') : QStringList{label.replace(u'\n', QStringLiteral(" · "))};
    }

    /// Far enough for every bar and for the label after it.
    double axisEnd(double pixels) const
    {
        double end = m_chart.marker ? 1.08 * m_chart.marker->value : 0;
        const auto makeRoom = [&](double value, const std::string& label, const QFont& font) {
            end = std::max(end, value / std::max(0.45, 1 - (m_canvas.width(toQt(label), font) + 0.6 * m_em) / pixels));
        };
        for (const auto& row : m_chart.rows) {
            double total = row.offset;
            for (const auto& segment : row.segments) {
                total += segment.value;
                if (m_chart.sideBySide)
                    makeRoom(segment.value, segment.label, fontOf(row));
            }
            if (!m_chart.sideBySide)
                makeRoom(total, row.endLabel, fontOf(row));
        }
        return end > 0 ? end : 1;
    }

    void paintMarker(const Marker& marker)
    {
        const double x = m_plot.xOf(marker.value);
        m_canvas.dashedLine({x, m_plot.area.top() - 0.2 * m_em, x, m_plot.area.bottom()});
        const auto font = m_canvas.font(0.92, QFont::Medium);
        const double width = m_canvas.width(toQt(marker.label), font);
        m_canvas.text({std::min(x - width / 2, m_rect.right() - width), m_rect.top() - 1.5 * m_em, width, 1.3 * m_em},
                      toQt(marker.label), font, m_theme.text);
    }

    /// On a patch of background, so that neither the grid nor the marker runs through it.
    void paintLabelAfter(const QRectF& bar, const std::string& label, const QFont& font, const QColor& colour)
    {
        const double left = bar.right() + 0.4 * m_em;
        const QRectF rect(left, bar.center().y() - 0.6 * m_em * m_textScale,
                          std::min(m_canvas.width(toQt(label), font), m_rect.right() - left), 1.2 * m_em * m_textScale);
        m_canvas.painter.fillRect(rect, m_theme.panel);
        m_canvas.text(rect, toQt(label), font, colour);
    }

    void paintRowLabel(const BarRow& row, const QRectF& band)
    {
        const auto lines = labelLines(row);
        if (m_hasLabelsAbove) {
            const QRectF anchor(m_plot.area.left() - 0.3 * m_em,
                                band.center().y() - band.height() * thickness() / 2 - 0.75 * m_em, 0, 0);
            paintLabelAfter(anchor, lines.join(u" · ").toStdString(), fontOf(row), m_theme.text);
            return;
        }
        const double shift = lines.size() > 1 ? 0.58 * m_em : 0;
        const QRectF rect(band.left(), band.top(), m_labelWidth, band.height());
        m_canvas.text(rect.translated(0, -shift), lines[0], fontOf(row), m_theme.text, Qt::AlignRight);
        if (lines.size() > 1)
            m_canvas.text(rect.translated(0, shift), lines[1], m_canvas.font(0.85), m_theme.muted, Qt::AlignRight);
    }

    void paintSegment(const BarRow& row, const BarSegment& segment, const QRectF& bar)
    {
        m_canvas.hits.push_back({bar, row.key, segment.tooltip});
        if (segment.hatched)
            m_canvas.hatch(bar);
        if (m_chart.sideBySide) {
            paintLabelAfter(bar, segment.label, fontOf(row), m_theme.text);
            return;
        }
        if (&segment != &row.segments.back() && bar.width() > 3)
            m_canvas.painter.fillRect(QRectF(bar.right() - 0.5, bar.top(), 1, bar.height()), m_theme.panel);
        const auto font = m_canvas.font(0.92 * m_textScale, QFont::Medium);
        const double width = m_canvas.width(toQt(segment.label), font);
        if (segment.label.empty() || width + 0.8 * m_em > bar.width() || bar.height() < 1.1 * m_em * m_textScale)
            return;
        const QRectF rect(bar.center().x() - width / 2, bar.center().y() - 0.55 * m_em * m_textScale, width,
                          1.1 * m_em * m_textScale);
        const auto fill = m_theme.colourOf(segment.meaning);
        m_canvas.painter.fillRect(rect, fill);
        m_canvas.text(rect, toQt(segment.label), font, inkOn(fill), Qt::AlignHCenter);
    }

    void paintRow(const BarRow& row, const QRectF& band)
    {
        m_canvas.hits.push_back({band, row.key, row.label});
        paintRowLabel(row, band);
        const double full = band.height() * thickness();
        const double height =
            m_chart.sideBySide ? full / static_cast<double>(std::max<std::size_t>(row.segments.size(), 1)) : full;
        // Qt Charts puts a row's first bar lowest.
        QRectF bar(m_plot.xOf(row.offset), band.center().y() + full / 2 - height, 0, height);
        for (const auto& segment : row.segments) {
            if (!m_chart.sideBySide)
                bar.moveLeft(bar.right());
            bar.setWidth(m_plot.xOf(segment.value) - m_plot.xOf(0));
            paintSegment(row, segment, bar);
            if (m_chart.sideBySide)
                bar.translate(0, -height);
        }
        if (!row.endLabel.empty())
            paintLabelAfter(bar, row.endLabel, fontOf(row), row.segments.empty() ? m_theme.muted : m_theme.text);
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const BarChart& m_chart;
    double m_em;
    QRectF m_rect;
    double m_band = 0;
    double m_textScale = 1;
    double m_labelWidth = 0;
    bool m_hasLabelsAbove = false;
    Plot m_plot;
};

} // namespace

void paintPlot(Canvas& canvas, const QRectF& rect, const BarChart& chart)
{
    // Reversed, so that bars side by side read from the top in the order of the legend.
    auto ordered = chart;
    for (auto& row : ordered.rows) {
        if (chart.sideBySide)
            std::ranges::reverse(row.segments);
    }
    BarPlot(canvas, rect, ordered).paint();
}

} // namespace npuscope
