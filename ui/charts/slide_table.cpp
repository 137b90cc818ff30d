#include "ui/charts/slide_bodies.h"

#include <algorithm>
#include <numeric>

namespace npuscope {
namespace {

class SlideTable {
public:
    SlideTable(Canvas& canvas, const QRectF& room, const Table& table)
        : m_canvas(canvas)
        , m_theme(canvas.style.theme)
        , m_table(table)
        , m_room(room)
    {
        // Numbers are never shortened, so the type shrinks until they fit beside the start and end of each name.
        for (int percent = 135; percent >= 35; percent -= 5) {
            m_scale = percent / 100.0;
            measure();
            if (sumOfWidths(12 * size()) <= room.width() && rowHeight() >= 1.6 * size())
                break;
        }
        double widest = room.width();
        while (widest > size() && sumOfWidths(widest) > room.width())
            widest -= size() / 4;
        const double spare = (room.width() - sumOfWidths(widest)) / static_cast<double>(m_widths.size());
        for (std::size_t column = 0; column < m_widths.size(); ++column)
            m_widths[column] = widthOf(column, widest) + spare;
    }

    void paint()
    {
        QRectF band(m_room.left(), m_room.top(), m_room.width(), headingHeight());
        for (std::size_t column = 0; column < m_widths.size(); ++column)
            paintHeading(m_table.columns[column], cellRect(band, column));
        rule(band.bottom(), 3, m_theme.muted);
        for (const auto& row : m_table.rows) {
            band = {band.left(), band.bottom(), band.width(), rowHeight()};
            if (row.isTotal)
                m_canvas.painter.fillRect(band.adjusted(0, 1, 0, 0), m_canvas.tint(m_theme.muted, 0.1));
            rule(band.bottom(), 1.5, m_canvas.gridColour());
            for (std::size_t column = 0; column < std::min(row.cells.size(), m_widths.size()); ++column)
                paintCell(row, column, cellRect(band, column));
        }
    }

private:
    static Qt::Alignment alignmentOf(const Column& column) { return column.isNumeric ? Qt::AlignRight : Qt::AlignLeft; }

    double size() const { return m_scale * m_canvas.style.em; }
    double padding() const { return 0.55 * size(); }
    QFont headingFont() const { return m_canvas.font(0.85 * m_scale, QFont::DemiBold); }
    double headingHeight() const { return m_headingLines * lineHeight(headingFont()) + 0.8 * size(); }

    double rowHeight() const
    {
        const auto rows = static_cast<double>(std::max<std::size_t>(m_table.rows.size(), 1));
        return std::min((m_room.height() - headingHeight()) / rows, 8 * m_canvas.style.em);
    }

    QFont fontOf(const Row& row, const Cell& cell) const
    {
        auto font = m_canvas.font(m_scale, row.isTotal ? QFont::DemiBold : QFont::Normal);
        font.setItalic(cell.number && cell.origin != Origin::Measured);
        return font;
    }

    /// The least width that holds a title in two lines.
    double titleWidth(const Column& column) const
    {
        const auto title = toQt(column.title);
        const auto font = headingFont();
        double least = m_canvas.width(title, font);
        for (auto at = title.indexOf(u' '); at >= 0; at = title.indexOf(u' ', at + 1))
            least = std::min(least,
                             std::max(m_canvas.width(title.left(at), font), m_canvas.width(title.mid(at + 1), font)));
        return std::max(least + 0.2 * size(), m_canvas.width(toQt(column.unit), font));
    }

    void measure()
    {
        m_widths.clear();
        m_headingLines = 1;
        for (const auto& column : m_table.columns) {
            const auto index = m_widths.size();
            double width = std::min(titleWidth(column), 12 * size());
            for (const auto& row : m_table.rows) {
                if (index < row.cells.size())
                    width = std::max(width, m_canvas.width(toQt(row.cells[index].text), fontOf(row, row.cells[index])));
            }
            m_widths.push_back(width);
            const bool wraps = m_canvas.width(toQt(column.title), headingFont()) + 0.2 * size() > width;
            m_headingLines = std::max(m_headingLines, 1 + (wraps ? 1 : 0) + (column.unit.empty() ? 0 : 1));
        }
    }

    double widthOf(std::size_t column, double widestText) const
    {
        const double widest = m_table.columns[column].isNumeric ? std::max(widestText, 12 * size()) : widestText;
        return std::min(m_widths[column], widest) + 2 * padding();
    }

    double sumOfWidths(double widestText) const
    {
        double sum = 0;
        for (std::size_t column = 0; column < m_widths.size(); ++column)
            sum += widthOf(column, widestText);
        return sum;
    }

    QRectF cellRect(const QRectF& band, std::size_t column) const
    {
        const double left = std::accumulate(m_widths.begin(), m_widths.begin() + column, band.left());
        return {left + padding(), band.top(), m_widths[column] - 2 * padding(), band.height()};
    }

    void rule(double y, double thickness, const QColor& colour)
    {
        m_canvas.painter.fillRect(QRectF(m_room.left(), y - thickness / 2, m_room.width(), thickness), colour);
    }

    void paintHeading(const Column& column, const QRectF& rect)
    {
        // Titles end on one line, and the units stand below it.
        const auto font = headingFont();
        const bool hasUnits = std::ranges::any_of(m_table.columns, [](const Column& any) { return !any.unit.empty(); });
        const int titleLines = m_headingLines - (column.unit.empty() ? 0 : 1);
        const auto lines = m_canvas.wrap(toQt(column.title), font, rect.width(), std::min(titleLines, 2));
        const auto count = static_cast<int>(lines.size());
        const int first = std::max(0, m_headingLines - (hasUnits ? 1 : 0) - count);
        const auto lineAt = [&](int line) { return rect.translated(0, 0.4 * size() + line * lineHeight(font)); };
        m_canvas.lines(lineAt(first), lines, font, m_theme.text, alignmentOf(column));
        m_canvas.lines(lineAt(m_headingLines - 1), {toQt(column.unit)}, m_canvas.font(0.85 * m_scale), m_theme.muted,
                       alignmentOf(column));
    }

    void paintCell(const Row& row, std::size_t column, const QRectF& rect)
    {
        const auto& cell = row.cells[column];
        const auto font = fontOf(row, cell);
        const auto text = toQt(cell.text);
        // A phrase wraps where its row is tall enough; a name keeps its start and end on one line.
        const bool wraps = text.contains(u' ') && m_canvas.width(text, font) > rect.width() + 1;
        const int mostLines = wraps ? std::clamp(static_cast<int>(rect.height() / lineHeight(font) - 0.2), 1, 3) : 1;
        const auto lines = m_canvas.wrap(text, font, rect.width(), mostLines);
        const double above = (rect.height() - lineHeight(font) * static_cast<double>(lines.size())) / 2;
        m_canvas.lines(rect.translated(0, above), lines, font, m_theme.text, alignmentOf(m_table.columns[column]));
    }

    Canvas& m_canvas;
    const Theme& m_theme;
    const Table& m_table;
    QRectF m_room;
    double m_scale = 1;
    int m_headingLines = 1;
    /// The width of each column's content while measuring, and of the whole column afterwards.
    std::vector<double> m_widths;
};

} // namespace

void paintBody(Canvas& canvas, const QRectF& room, const Table& table)
{
    if (!table.columns.empty())
        SlideTable(canvas, room, table).paint();
}

} // namespace npuscope
