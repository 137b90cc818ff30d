#include "ui/charts/plots.h"

#include "core/figures/bar_limits.h"
#include "core/text/numbers.h"
#include "ui/charts/bar_layout.h"
#include "ui/charts/label_placement.h"
#include "ui/charts/qt_charts_adapter.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// Paints the names, labels, hatching, grid and marker of a bar chart over the bars that drawBars() paints.
class BarPlot {
public:
    BarPlot(Canvas& canvas, const QRectF& rect, const BarChart& chart)
        : m_canvas(canvas)
        , m_theme(canvas.style.theme)
        , m_chart(chart)
        , m_em(canvas.style.em)
        , m_layout(canvas, rect, chart)
        , m_bounds(m_layout.bounds())
    {
    }

    void paint()
    {
        m_plot = drawBars(m_canvas, m_layout.chartArea(), m_chart, {0, m_layout.axisMaximum(), m_chart.axisTitle},
                          m_layout.barShare());
        const double bandHeight = m_plot.area.height() / static_cast<double>(m_chart.rows.size());
        for (std::size_t index = 0; index < m_chart.rows.size(); ++index) {
            const double top = m_plot.area.top() + bandHeight * static_cast<double>(index);
            paintRow(m_chart.rows[index], {m_bounds.left(), top, m_bounds.width(), bandHeight});
        }
        paintGrid();
        if (m_chart.marker)
            paintMarker(*m_chart.marker);
    }

private:
    /// The grid is painted last and around the bars and labels, so that labels need no background of their own.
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
        drawLineAround(m_canvas.painter, x, {m_bounds.top() - 0.1 * m_em, m_plot.area.bottom()}, m_labels);
        const auto font = m_canvas.font(0.92 * std::clamp(m_layout.textSize() / m_em, 1.0, 1.2), QFont::Medium);
        const double width = std::min(m_canvas.width(toQt(marker.label), font), m_bounds.width());
        const double left = std::max(m_bounds.left(), std::min(x - width / 2, m_bounds.right() - width));
        m_canvas.text({left, m_bounds.top() - 1.5 * m_em, width, 1.3 * m_em}, toQt(marker.label), font, m_theme.text);
    }

    /// `start` is the middle of the label's left edge. Returns the x at which the label ends.
    double paintLabelAt(const QPointF& start, const QString& label, const QFont& font, const QColor& colour)
    {
        if (label.isEmpty())
            return start.x();
        const QRectF rect(start.x(), start.y() - lineHeight(font) / 2,
                          std::min(m_canvas.width(label, font), m_bounds.right() - start.x()), lineHeight(font));
        m_canvas.text(rect, label, font, colour);
        m_labels.push_back(rect.adjusted(-0.2 * m_em, -0.15 * m_em, 0.2 * m_em, 0.15 * m_em));
        return rect.right();
    }

    void paintRowName(const BarRow& row, const QRectF& band)
    {
        const auto lines = m_layout.nameLines(row);
        if (m_layout.hasNamesAbove()) {
            const double topOfBars = band.center().y() - band.height() * m_layout.barShare() / 2;
            paintLabelAt({m_plot.area.left(), topOfBars - 0.75 * m_layout.textSize()}, lines.join(u" · "),
                         m_layout.rowFont(row), m_theme.text);
            return;
        }
        const double shift = lines.size() > 1 ? 0.58 * m_layout.textSize() : 0;
        const QRectF rect(band.left(), band.top(), m_layout.nameColumnWidth(), band.height());
        m_canvas.text(rect.translated(0, -shift), lines[0], m_layout.rowFont(row), m_theme.text, Qt::AlignRight);
        if (lines.size() > 1)
            m_canvas.text(rect.translated(0, shift), lines[1], m_layout.noteFont(), m_theme.muted, Qt::AlignRight);
    }

    void paintLabelInsideBar(const BarSegment& segment, const QRectF& bar)
    {
        // A label in large type is tried at the ordinary size, and then on up to three lines, before it is left out.
        const auto label = toQt(segment.label);
        const double room = bar.width() - 0.6 * m_em;
        const double small = std::min(m_layout.textSize(), m_em);
        for (const auto& [size, mostLines] :
             {std::pair(m_layout.textSize(), 1), std::pair(small, 1), std::pair(small, 3)}) {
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

    /// Returns the x at which the segment ends, including any label after it.
    double paintSegment(const BarRow& row, const BarSegment& segment, const QRectF& bar)
    {
        m_canvas.hits.push_back({bar, row.key, segment.tooltip});
        m_bars.push_back(bar);
        if (segment.hatched)
            m_canvas.hatch(bar);
        if (m_chart.sideBySide) {
            const auto font = m_layout.barLabelFont(row);
            return paintLabelAt({bar.right() + 0.4 * m_em, bar.center().y()},
                                m_layout.labelAfterBar(segment.label, font), font, m_theme.text);
        }
        // A thin gap parts stacked segments, which may have the same colour.
        if (&segment != &row.segments.back() && bar.width() > 3)
            m_canvas.painter.fillRect(QRectF(bar.right() - 1, bar.top(), 1, bar.height()), m_theme.panel);
        if (!segment.label.empty())
            paintLabelInsideBar(segment, bar);
        return bar.right();
    }

    void paintRow(const BarRow& row, const QRectF& band)
    {
        m_canvas.hits.push_back({band, row.key, row.label});
        paintRowName(row, band);
        const double barsHeight = band.height() * m_layout.barShare();
        const double height = barsHeight / m_layout.mostBarsInRow();
        // Qt Charts puts a row's first bar lowest.
        QRectF bar(m_plot.xOf(row.offset), band.center().y() + barsHeight / 2 - height, 0, height);
        double end = bar.right();
        for (const auto& segment : row.segments) {
            if (!m_chart.sideBySide)
                bar.moveLeft(bar.right());
            bar.setWidth(m_plot.xOf(segment.value) - m_plot.xOf(0));
            end = std::max(end, paintSegment(row, segment, bar));
            if (m_chart.sideBySide)
                bar.translate(0, -height);
        }
        const auto font = m_layout.rowFont(row);
        const bool hasBar = !row.segments.empty();
        paintLabelAt({end + 0.4 * m_em, band.center().y()},
                     hasBar ? m_layout.labelAfterBar(row.endLabel, font) : toQt(row.endLabel), font,
                     hasBar ? m_theme.text : m_theme.muted);
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const BarChart& m_chart;
    double m_em;
    BarLayout m_layout;
    QRectF m_bounds;
    Plot m_plot;
    /// What has been painted so far, which the grid and the marker must not cross.
    std::vector<QRectF> m_bars;
    std::vector<QRectF> m_labels;
};

/// Where the rows are too many for the height, keeps the first, the totals and the most telling, and says so below
/// them. Returns the room that is left for those.
QRectF keepRowsThatFit(const Canvas& canvas, const QRectF& rect, BarChart& chart)
{
    if (chart.rows.size() <= BarLayout::rowsThatFit(canvas.style, rect, chart))
        return rect;
    const auto font = canvas.font(0.92);
    const auto room = rect.adjusted(0, 0, 0, -lineHeight(font));
    const double sign = chart.isAboutShortest ? -1 : 1;
    std::vector<double> lengths;
    lengths.reserve(chart.rows.size());
    for (const auto& row : chart.rows)
        lengths.push_back(lengths.empty() || row.isTotal ? HUGE_VAL : sign * barLength(row, chart.sideBySide));
    const auto others = keepHighestRows(chart.rows, lengths, BarLayout::rowsThatFit(canvas.style, room, chart));
    canvas.text({room.bottomLeft(), rect.bottomRight()},
                toQt("No room for " + formatCounted(others.size(), "more row")), font, canvas.style.theme.muted,
                Qt::AlignRight);
    return room;
}

} // namespace

void paintPlot(Canvas& canvas, const QRectF& rect, const BarChart& chart)
{
    if (chart.rows.empty())
        return;
    // Qt Charts puts a row's first bar lowest, while bars side by side should read from the top as the legend does.
    auto ordered = chart;
    for (auto& row : ordered.rows) {
        if (chart.sideBySide)
            std::ranges::reverse(row.segments);
    }
    const auto room = keepRowsThatFit(canvas, rect, ordered);
    BarPlot(canvas, room, ordered).paint();
}

} // namespace npuscope
