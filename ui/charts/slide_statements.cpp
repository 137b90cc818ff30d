#include "ui/charts/slide_bodies.h"

#include <algorithm>

namespace npuscope {
namespace {

/// Returns the height taken.
double paintKeyFigures(Canvas& canvas, const QRectF& room, const std::vector<KeyFigure>& figures)
{
    const auto& theme = canvas.style.theme;
    const double em = canvas.style.em;
    const auto count = static_cast<double>(figures.size());
    const double step = (room.width() + em) / count;
    const double width = step - 3 * em;
    const auto labelFont = canvas.font(1.05);
    double scale = 2.9;
    qsizetype labelLines = 1;
    for (const auto& figure : figures) {
        const double needed = canvas.width(toQt(figure.value), canvas.font(2.9, QFont::Bold));
        scale = std::clamp(0.97 * 2.9 * width / needed, 1.2, scale);
        labelLines = std::max(labelLines, canvas.wrap(toQt(figure.label), labelFont, width, 2).size());
    }
    const auto valueFont = canvas.font(scale, QFont::Bold);
    const double height = 1.5 * em + lineHeight(valueFont) + lineHeight(labelFont) * static_cast<double>(labelLines);
    QRectF card(room.left(), room.top(), step - em, height);
    for (const auto& figure : figures) {
        canvas.painter.setPen(Qt::NoPen);
        canvas.painter.setBrush(canvas.tint(theme.accent, 0.09));
        canvas.painter.drawRoundedRect(card, 0.4 * em, 0.4 * em);
        const auto inner = card.adjusted(em, 0.6 * em, -em, 0);
        canvas.lines(inner, {toQt(figure.value)}, valueFont, theme.accent);
        canvas.lines(inner.translated(0, lineHeight(valueFont)), canvas.wrap(toQt(figure.label), labelFont, width, 2),
                     labelFont, theme.text);
        card.translate(step, 0);
    }
    canvas.painter.setBrush(Qt::NoBrush);
    return height + 0.6 * em;
}

/// Statements broken into lines at one size.
struct StatementLayout {
    struct Item {
        QStringList lead;
        QStringList text;
        double height = 0;
    };

    StatementLayout(const Canvas& canvas, double width, const std::vector<Statement>& statements, double scale,
                    int mostLines)
        : leadFont(canvas.font(1.15 * scale, QFont::DemiBold))
        , textFont(canvas.font(scale))
    {
        for (const auto& statement : statements) {
            if (!statement.aside.empty())
                asideWidth = std::max(asideWidth, std::min(canvas.width(toQt(statement.aside), leadFont), width / 4));
        }
        textWidth = width - (asideWidth > 0 ? asideWidth + 2 * canvas.style.em : 0);
        for (const auto& statement : statements) {
            Item item{canvas.wrap(toQt(statement.lead), leadFont, textWidth, mostLines > 2 ? 2 : 1),
                      canvas.wrap(toQt(statement.text), textFont, textWidth, mostLines)};
            item.height = leadHeight(item) + lineHeight(textFont) * static_cast<double>(item.text.size());
            height += item.height + 0.8 * scale * canvas.style.em;
            items.push_back(std::move(item));
        }
    }

    double leadHeight(const Item& item) const
    {
        return item.lead.isEmpty() ? 0 : lineHeight(leadFont) * (static_cast<double>(item.lead.size()) + 0.08);
    }

    QFont leadFont;
    QFont textFont;
    double asideWidth = 0;
    double textWidth = 0;
    std::vector<Item> items;
    /// The height of all items with the least space between them.
    double height = 0;
};

/// The type shrinks first, then lines are cut, and only then does it become really small.
StatementLayout fittedStatements(const Canvas& canvas, const QRectF& room, const std::vector<Statement>& statements)
{
    int percent = 135;
    int mostLines = 12;
    while (true) {
        StatementLayout layout(canvas, room.width(), statements, percent / 100.0, mostLines);
        if (layout.height <= room.height() || percent <= 20)
            return layout;
        if (percent > 80 || mostLines == 1)
            percent -= 5;
        else
            --mostLines;
    }
}

void paintStatements(Canvas& canvas, const QRectF& room, const std::vector<Statement>& statements)
{
    const auto& theme = canvas.style.theme;
    const auto layout = fittedStatements(canvas, room, statements);
    double spare = room.height();
    for (const auto& item : layout.items)
        spare -= item.height;
    const double gap = spare / static_cast<double>(statements.size());
    double top = room.top();
    for (std::size_t index = 0; index < statements.size(); ++index) {
        const auto& item = layout.items[index];
        if (index > 0)
            canvas.painter.fillRect(QRectF(room.left(), top - 0.75, room.width(), 1.5), canvas.gridColour());
        const QRectF rect(room.left(), top + gap / 2, layout.textWidth, item.height);
        canvas.lines(rect, item.lead, layout.leadFont, theme.text);
        canvas.lines(rect.translated(0, layout.leadHeight(item)), item.text, layout.textFont, theme.muted);
        canvas.lines({room.right() - layout.asideWidth, rect.top(), layout.asideWidth, 0},
                     {toQt(statements[index].aside)}, layout.leadFont, theme.accent, Qt::AlignRight);
        top += item.height + gap;
    }
}

} // namespace

void paintBody(Canvas& canvas, const QRectF& room, const Statements& statements)
{
    const double taken = statements.figures.empty() ? 0 : paintKeyFigures(canvas, room, statements.figures);
    if (!statements.items.empty())
        paintStatements(canvas, room.adjusted(0, taken, 0, 0), statements.items);
}

} // namespace npuscope
