#include "ui/charts/bar_layout.h"

#include "core/figures/bar_limits.h"
#include "ui/charts/shortening.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

constexpr double barAxisEms = 3.9;
constexpr double markerLabelEms = 1.6;
constexpr double sideBySideShare = 0.74;
constexpr double usualShareForBars = 0.45;

double barsInFullestRow(const BarChart& chart)
{
    std::size_t most = 1;
    for (const auto& row : chart.rows)
        most = std::max(most, chart.sideBySide ? row.segments.size() : 1);
    return static_cast<double>(most);
}

} // namespace

std::size_t BarLayout::rowsThatFit(const ChartStyle& style, const QRectF& available, const BarChart& chart)
{
    const double lines = chart.sideBySide ? 1.1 * barsInFullestRow(chart) / sideBySideShare : 1.5;
    const double ems = available.height() / style.em - barAxisEms - (chart.marker ? markerLabelEms : 0);
    return static_cast<std::size_t>(std::max(1.0, ems / (lines * smallestText)));
}

BarLayout::BarLayout(const Canvas& canvas, const QRectF& available, const BarChart& chart)
    : m_canvas(canvas)
    , m_chart(chart)
    , m_em(canvas.style.em)
    , m_bounds(available.adjusted(0, chart.marker ? markerLabelEms * m_em : 0, 0, 0))
    , m_mostBarsInRow(barsInFullestRow(chart))
{
    sizeRows();
    placeNames();
}

/// On a slide, a few rows fill the height and get larger text; in a window they keep a moderate height. Many rows
/// get smaller text in both.
void BarLayout::sizeRows()
{
    const bool isSlide = m_canvas.style.isSlide;
    const double axisHeight = barAxisEms * m_em;
    const auto rows = static_cast<double>(m_chart.rows.size());
    m_bandHeight = (m_bounds.height() - axisHeight) / rows;
    if (!isSlide)
        m_bandHeight = std::min(m_bandHeight, (m_chart.sideBySide ? 9 : 7) * m_em);
    m_bounds.setHeight(m_bandHeight * rows + axisHeight);

    const double largestScale = isSlide ? std::clamp(m_bandHeight / (3.6 * m_em), 1.0, 1.35) : 1;
    m_textSize = std::clamp(m_bandHeight / 1.4, smallestText * m_em, largestScale * m_em);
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
    // A narrow chart still has room for the product's own labels, such as "Everything else".
    const double widestColumn = std::clamp(10 * m_textSize, 0.42 * m_bounds.width(), 0.5 * m_bounds.width());
    m_nameColumnWidth = m_hasNamesAbove ? 0 : std::min(widestName, widestColumn);
}

QRectF BarLayout::chartArea() const
{
    if (m_hasNamesAbove)
        return m_bounds.adjusted(0, 0.6 * m_textSize, 0, 0);
    return m_bounds.adjusted(m_nameColumnWidth + 0.3 * m_em, 0, 0, 0);
}

double BarLayout::axisWidth() const
{
    return std::max(m_em, chartArea().width() - 3 * m_em);
}

double BarLayout::axisMaximum() const
{
    constexpr double leastShareForBars = 0.1;
    double maximum = m_chart.marker ? 1.08 * m_chart.marker->value : 0;
    for (const auto& row : m_chart.rows) {
        const auto widthOf = [&](const std::string& label, const QFont& font) {
            return m_canvas.width(labelAfterBar(label, font), font) + 0.5 * m_em;
        };
        double labelWidth = 0;
        for (const auto& segment : row.segments) {
            if (m_chart.sideBySide)
                labelWidth = std::max(labelWidth, widthOf(segment.label, barLabelFont(row)));
        }
        labelWidth += widthOf(row.endLabel, rowFont(row));
        const double shareForBars = std::max(leastShareForBars, 1 - labelWidth / axisWidth());
        maximum = std::max(maximum, (row.offset + barLength(row, m_chart.sideBySide)) / shareForBars);
    }
    return maximum > 0 ? maximum : 1;
}

double BarLayout::barShare() const
{
    const double usual = m_chart.sideBySide ? sideBySideShare : 0.66;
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

QStringList BarLayout::nameLines(const BarRow& row) const
{
    auto name = toQt(row.label);
    if (m_bandHeight < 2.4 * m_textSize || !name.contains(u'\n'))
        return {name.replace(u'\n', QStringLiteral(" · "))};
    return {name.section(u'\n', 0, 0), name.section(u'\n', 1)};
}

QString BarLayout::labelAfterBar(const std::string& label, const QFont& font) const
{
    return leadingParts(toQt(label), QFontMetricsF(font, m_canvas.painter.device()),
                        (1 - usualShareForBars) * axisWidth());
}

} // namespace npuscope
