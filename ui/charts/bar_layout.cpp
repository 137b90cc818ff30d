#include "ui/charts/bar_layout.h"

#include <algorithm>
#include <cmath>

namespace npuscope {

BarLayout::BarLayout(const Canvas& canvas, const QRectF& available, const BarChart& chart)
    : m_canvas(canvas)
    , m_chart(chart)
    , m_em(canvas.style.em)
    , m_bounds(available.adjusted(0, chart.marker ? 1.6 * m_em : 0, 0, 0))
{
    if (chart.sideBySide) {
        for (const auto& row : chart.rows)
            m_mostBarsInRow = std::max(m_mostBarsInRow, static_cast<double>(row.segments.size()));
    }
    sizeRows();
    placeNames();
}

/// On a slide, a few rows fill the height and get larger text; in a window they keep a moderate height. Many rows
/// get smaller text in both.
void BarLayout::sizeRows()
{
    const bool isSlide = m_canvas.style.isSlide;
    const double axisHeight = 3.9 * m_em;
    const auto rows = static_cast<double>(m_chart.rows.size());
    m_bandHeight = (m_bounds.height() - axisHeight) / rows;
    if (!isSlide)
        m_bandHeight = std::min(m_bandHeight, (m_chart.sideBySide ? 9 : 7) * m_em);
    m_bounds.setHeight(m_bandHeight * rows + axisHeight);

    const double largestScale = isSlide ? std::clamp(m_bandHeight / (3.6 * m_em), 1.0, 1.35) : 1;
    m_textSize = std::clamp(m_bandHeight / 1.2, 0.45 * m_em, largestScale * m_em);
    m_rowsPerLabel = static_cast<std::size_t>(std::ceil(1.1 * m_textSize / std::max(m_bandHeight, 0.01)));
}

/// Names go above the bars where the bands have room for that, and the names are long or a slide has only a row or
/// two.
void BarLayout::placeNames()
{
    double widestName = 0;
    for (const auto& row : m_chart.rows) {
        const auto lines = nameLines(row);
        for (qsizetype line = 0; line < lines.size(); ++line)
            widestName = std::max(widestName, m_canvas.width(lines[line], line == 0 ? rowFont(row) : noteFont()));
    }
    const bool isSparseSlide = m_canvas.style.isSlide && m_chart.rows.size() <= 2;
    const double roomBesideBars = isSparseSlide ? 0 : 0.3 * m_bounds.width();
    const bool hasRoomAbove = m_bandHeight >= (m_chart.sideBySide ? 4.2 : 3) * m_textSize;
    m_hasNamesAbove = widestName > roomBesideBars && hasRoomAbove;
    m_nameColumnWidth = m_hasNamesAbove ? 0 : std::min(widestName, 0.42 * m_bounds.width());
}

QRectF BarLayout::chartArea() const
{
    if (m_hasNamesAbove)
        return m_bounds.adjusted(0, 0.6 * m_textSize, 0, 0);
    return m_bounds.adjusted(m_nameColumnWidth + 0.3 * m_em, 0, 0, 0);
}

double BarLayout::axisMaximum() const
{
    constexpr double leastShareForBars = 0.45;
    const double axisWidth = chartArea().width() - 3 * m_em;
    double maximum = m_chart.marker ? 1.08 * m_chart.marker->value : 0;
    for (const auto& row : m_chart.rows) {
        double length = 0;
        double labelWidth = 0;
        for (const auto& segment : row.segments) {
            length = m_chart.sideBySide ? std::max(length, segment.value) : length + segment.value;
            if (labelsEachBar())
                labelWidth = std::max(labelWidth, m_canvas.width(toQt(segment.label), rowFont(row)) + 0.4 * m_em);
        }
        labelWidth += m_canvas.width(endLabel(row), rowFont(row)) + 0.6 * m_em;
        const double shareForBars = std::max(leastShareForBars, 1 - labelWidth / axisWidth);
        maximum = std::max(maximum, (row.offset + length) / shareForBars);
    }
    return maximum > 0 ? maximum : 1;
}

double BarLayout::barShare() const
{
    const double usual = m_chart.sideBySide ? 0.74 : 0.66;
    const double leftByName = m_hasNamesAbove ? 1 - 1.9 * m_textSize / m_bandHeight : 1;
    const double thickest = (m_chart.sideBySide ? 12 : 9) * m_em;
    return std::min({usual, leftByName, thickest / m_bandHeight});
}

QFont BarLayout::rowFont(const BarRow& row) const
{
    return m_canvas.font(m_textSize / m_em, row.isTotal ? QFont::DemiBold : QFont::Normal);
}

QFont BarLayout::noteFont() const
{
    return m_canvas.font(0.85 * m_textSize / m_em);
}

QFont BarLayout::barLabelFont(const BarRow& row) const
{
    return m_canvas.font(barLabelSize() / m_em, rowFont(row).weight());
}

double BarLayout::barLabelSize() const
{
    return std::min(m_textSize, m_bandHeight * barShare() / m_mostBarsInRow / 1.05);
}

bool BarLayout::labelsEachBar() const
{
    return m_chart.sideBySide && barLabelSize() >= 0.7 * m_em;
}

QStringList BarLayout::nameLines(const BarRow& row) const
{
    auto name = toQt(row.label);
    if (m_bandHeight < 2.4 * m_textSize || !name.contains(u'\n'))
        return {name.replace(u'\n', QStringLiteral(" · "))};
    return {name.section(u'\n', 0, 0), name.section(u'\n', 1)};
}

QString BarLayout::endLabel(const BarRow& row) const
{
    QStringList parts{toQt(row.endLabel)};
    if (m_chart.sideBySide && !labelsEachBar()) {
        for (const auto& segment : row.segments)
            parts.prepend(toQt(segment.label));
    }
    parts.removeAll(QString());
    return parts.join(u" · ");
}

} // namespace npuscope
