#include "ui/charts/flame_plot.h"

#include "core/figures/ticks.h"
#include "core/text/numbers.h"
#include "ui/charts/layer_label.h"

#include <cmath>

namespace npuscope {
namespace {

constexpr double rulerEms = 1.8;
constexpr double labelEms = 8;

void paintRuler(Canvas& canvas, const QRectF& rows, Interval view, const std::string& unit)
{
    const double em = canvas.style.em;
    const double step = tickStep(view.length(), rows.width() / (9 * em));
    const int decimals = decimalsFor(step);
    const auto font = canvas.font(0.92);
    for (auto tick = std::llround(std::ceil(view.start / step)); static_cast<double>(tick) * step <= view.end; ++tick) {
        const double value = static_cast<double>(tick) * step;
        const double x = rows.left() + (value - view.start) / view.length() * rows.width();
        canvas.painter.fillRect(QRectF(std::round(x), rows.top() - 1.5 * em, 1, rows.height() + 1.5 * em),
                                canvas.gridColour());
        const auto label = toQt(formatNumber(value, decimals) + " " + unit);
        if (const double width = canvas.width(label, font);
            x + 0.4 * em + width <= std::min(rows.right(), x + step / view.length() * rows.width()))
            canvas.text({x + 0.4 * em, rows.top() - 1.6 * em, width, 1.3 * em}, label, font, canvas.style.theme.muted);
    }
}

class BlockPainter {
public:
    BlockPainter(Canvas& canvas, const FlameChart& chart, const std::vector<bool>& matches)
        : m_canvas(canvas)
        , m_chart(chart)
        , m_matches(matches)
        , m_nameFont(canvas.font(0.95, QFont::Medium))
        , m_timeFont(canvas.font(0.85))
    {
    }

    void paint(const std::vector<FlameSpan>& row, const FlameBlock& block, QRectF rect)
    {
        const auto& theme = m_canvas.style.theme;
        const auto& span = row[block.first];
        const auto& item = m_chart.items[span.item];
        const bool isFolded = block.count > 1;
        double strength = 1;
        if (isFaded(row, block))
            strength = 0.2;
        else if (isFolded)
            strength = 0.7;
        const auto fill = theme.tint(theme.colourOf(item.meaning), strength);
        // A slide may be scaled down, where a gap of one pixel would vanish.
        const double gap = m_canvas.style.isSlide ? 2 : 1;
        rect.setWidth(std::max(1.0, rect.width() - (isFolded || rect.width() < 3 * gap ? 0 : gap)));
        rect.setHeight(std::max(1.0, rect.height() + 1 - gap));
        m_canvas.painter.fillRect(rect, fill);
        if (isFolded)
            return;
        if (item.hatched && rect.width() > 4) {
            m_canvas.painter.setRenderHint(QPainter::Antialiasing, true);
            m_canvas.hatch(rect);
            m_canvas.painter.setRenderHint(QPainter::Antialiasing, false);
        }
        const double em = m_canvas.style.em;
        const bool isTall = rect.height() >= 4.5 * em && rect.height() > rect.width();
        if (isTall && rect.width() >= 1.1 * em
            && rect.width() < std::max(4.5 * em, m_canvas.width(toQt(item.label), m_nameFont) + 0.6 * em))
            paintUprightLabel(item, rect, fill);
        else if (rect.width() >= 4.5 * em && rect.height() >= 0.9 * em)
            paintLabel(item, span, rect, fill);
    }

private:
    /// A folded block is searched only so far, to keep the frame time flat.
    bool isFaded(const std::vector<FlameSpan>& row, const FlameBlock& block) const
    {
        constexpr std::size_t mostSearched = 64;
        for (std::size_t offset = 0; offset < std::min(block.count, mostSearched) && !m_matches.empty(); ++offset) {
            if (m_matches[row[block.first + offset].item])
                return false;
        }
        return !m_matches.empty();
    }

    QString labelWithin(const FlameItem& item, double width, const QFont& font) const
    {
        return withLastWordsDropped(toQt(item.label),
                                    [&](const QString& text) { return m_canvas.width(text, font) <= width; });
    }

    void paintUprightLabel(const FlameItem& item, const QRectF& rect, const QColor& fill)
    {
        const double margin = 0.3 * m_canvas.style.em;
        m_canvas.painter.save();
        m_canvas.painter.translate(rect.bottomLeft());
        m_canvas.painter.rotate(-90);
        paintLine(item, {margin, 0, rect.height() - 2 * margin, rect.width()},
                  labelWithin(item, rect.height() - 2 * margin, m_timeFont), m_timeFont, fill);
        m_canvas.painter.restore();
    }

    void paintLabel(const FlameItem& item, const FlameSpan& span, const QRectF& rect, const QColor& fill)
    {
        const double em = m_canvas.style.em;
        const auto inner = rect.adjusted(0.35 * em, 0, -0.25 * em, 0);
        const auto time = toQt(formatBrief(span.end - span.start) + " " + m_chart.unit);
        const bool showsTime = rect.height() >= 2.6 * em && m_canvas.width(time, m_timeFont) <= inner.width();
        const double shift = showsTime ? 0.58 * em : 0;
        const auto name = labelWithin(item, inner.width(), m_nameFont);
        const auto oneLine = toQt(item.label) + QStringLiteral("  ·  ") + time;
        paintLine(item, inner.translated(0, -shift),
                  !showsTime && m_canvas.width(oneLine, m_nameFont) <= inner.width() ? oneLine : name, m_nameFont,
                  fill);
        if (showsTime)
            paintLine(item, inner.translated(0, shift), time, m_timeFont, fill);
    }

    /// Hatching stops short of the text.
    void paintLine(const FlameItem& item, const QRectF& rect, const QString& text, const QFont& font,
                   const QColor& fill)
    {
        if (item.hatched) {
            const double height = std::min(1.15 * font.pixelSize(), rect.height());
            m_canvas.painter.fillRect(QRectF(rect.left() - 1, rect.center().y() - height / 2,
                                             std::min(m_canvas.width(text, font), rect.width()) + 2, height),
                                      fill);
        }
        m_canvas.text(rect, text, font, inkOn(fill));
    }

    Canvas& m_canvas;
    const FlameChart& m_chart;
    const std::vector<bool>& m_matches;
    QFont m_nameFont;
    QFont m_timeFont;
};

/// Where some row is crowded, the others stay low to leave it the height.
double tallestFlameLineEms(const ChartStyle& style, std::size_t depths, bool hasCrowdedRow)
{
    if (!hasCrowdedRow)
        return style.isSlide ? 12 : 5;
    return style.isSlide && depths <= 5 ? 2.4 : 1.8;
}

} // namespace

FlameLayout::FlameLayout(const QRectF& rect, const FlameChart& chart, const ChartStyle& style)
    : rows(rect.adjusted(chart.rowLabels.empty() ? 0 : labelEms * style.em, rulerEms * style.em, 0, 0).toRect())
    , labelsLeft(rect.left())
{
    edges.push_back(rows.top());
    if (chart.hasEvenRows) {
        const auto tracks = chart.rows.size() + chart.counters.size();
        const double height = std::min((style.isSlide ? 6 : 3) * style.em, rows.height() / static_cast<double>(tracks));
        for (std::size_t track = 0; track < tracks; ++track)
            edges.push_back(edges.back() + std::max(2.0, std::floor(height)));
        rows.setBottom(edges.back());
        return;
    }
    // Every row gets one line. Of the height left, the first crowded row gets three parts and each later one gets one.
    constexpr std::size_t fewSpans = 12;
    std::vector<double> parts;
    double allParts = 0;
    for (const auto& row : chart.rows) {
        const double partsIfCrowded = allParts == 0 ? 3 : 1;
        allParts += parts.emplace_back(row.size() > fewSpans ? partsIfCrowded : 0);
    }
    const auto depths = static_cast<double>(chart.rows.size());
    const double lineEms = tallestFlameLineEms(style, chart.rows.size(), allParts > 0);
    const double line = std::min(lineEms * style.em, rows.height() / depths);
    const double spare = (rows.height() - line * depths) / std::max(allParts, 1.0);
    const double part = style.isSlide ? spare : std::min(spare, 4 * style.em);
    for (const double share : parts)
        edges.push_back(edges.back() + std::max(2.0, std::floor(line + share * part)));
    rows.setBottom(edges.back());
}

QRectF FlameLayout::rectOf(std::size_t depth, double left, double right) const
{
    if (depth + 1 >= edges.size())
        return {};
    return {rows.left() + std::round(left), edges[depth], std::round(right) - std::round(left),
            edges[depth + 1] - edges[depth] - 1};
}

std::size_t FlameLayout::depthAt(double y) const
{
    return static_cast<std::size_t>(std::ranges::upper_bound(edges, y) - edges.begin() - 1);
}

void paintFlame(Canvas& canvas, const FlameLayout& layout, const FlameChart& chart, Interval view,
                const std::vector<bool>& matches)
{
    if (view.length() <= 0)
        return;
    canvas.painter.save();
    // Blocks lie on whole pixels, where filling without antialiasing is sharper and several times as fast.
    canvas.painter.setRenderHint(QPainter::Antialiasing, false);
    paintRuler(canvas, layout.rows, view, chart.unit);
    BlockPainter blocks(canvas, chart, matches);
    for (std::size_t depth = 0; depth < chart.rows.size(); ++depth) {
        for (const auto& block : flameBlocks(chart.rows[depth], view, layout.rows.width()))
            blocks.paint(chart.rows[depth], block, layout.rectOf(depth, block.left, block.right));
    }
    paintFlameTracks(canvas, layout, chart, view);
    canvas.painter.restore();
}

void paintFlameMap(Canvas& canvas, const QRectF& rect, const FlameChart& chart)
{
    const auto& theme = canvas.style.theme;
    const double height = rect.height() / static_cast<double>(chart.rows.size());
    for (std::size_t depth = 0; depth < chart.rows.size(); ++depth) {
        const auto& row = chart.rows[depth];
        for (const auto& block : flameBlocks(row, {0, chart.extent()}, rect.width())) {
            const QRectF part(rect.left() + block.left, rect.top() + height * static_cast<double>(depth),
                              std::max(1.0, block.right - block.left - 1), height);
            canvas.painter.fillRect(part.toRect(),
                                    theme.tint(theme.colourOf(chart.items[row[block.first].item].meaning), 0.55));
        }
    }
}

} // namespace npuscope
