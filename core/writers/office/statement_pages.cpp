#include "core/writers/office/bodies.h"

#include <algorithm>

namespace npuscope::office {
namespace {

constexpr double statementGap = 12;

void addTiles(Page& page, const Box& row, const std::vector<KeyFigure>& figures)
{
    constexpr double gap = 14;
    constexpr double padding = 14;
    const double pitch = (row.width + gap) / static_cast<double>(figures.size());
    const double width = pitch - gap - 2 * padding;
    Font valueFont{32, true};
    Font labelFont{14};
    for (const auto& figure : figures) {
        while (valueFont.size > 18 && widthOf(figure.value, valueFont) > width)
            --valueFont.size;
        while (labelFont.size > 12 && lineCount(figure.label, labelFont, width) > 1)
            --labelFont.size;
    }
    const auto labelLines = [&](const KeyFigure& figure) {
        return std::min(2, lineCount(figure.label, labelFont, width));
    };
    const int lines = labelLines(std::ranges::max(figures, {}, labelLines));
    Box tile{row.x, row.y, pitch - gap, row.height};
    for (const auto& figure : figures) {
        std::vector<Text> text{{fitted(figure.value, valueFont, width), valueFont, Role::Accent},
                               {fitted(figure.label, labelFont, width, 2), labelFont, Role::Muted}};
        // An empty line keeps the values of all tiles level.
        if (labelLines(figure) < lines)
            text.push_back({"", labelFont});
        page.add({tile, solidFill(blend(page.style().background, page.style().accent, 0.08)), text, padding});
        tile.x += pitch;
    }
}

struct SetStatement {
    std::vector<Text> paragraphs;
    Text aside;
    double height = 0;
};

struct StatementColumn {
    std::vector<SetStatement> items;
    double asideWidth = 0;
    double height = 0;
};

StatementColumn setStatements(const std::vector<Statement>& items, double size, double room)
{
    const Font leadFont{size + 2, true};
    StatementColumn column;
    for (const auto& item : items)
        column.asideWidth =
            std::clamp(item.aside.empty() ? 0 : widthOf(item.aside, leadFont) + 24, column.asideWidth, room / 4);
    const double width = room - column.asideWidth;
    for (const auto& item : items) {
        SetStatement set{.aside = {fitted(item.aside, leadFont, room / 4 - 24), leadFont, Role::Accent, Align::Right}};
        for (auto text : {Text{item.lead, leadFont}, Text{item.text, {size}, Role::Muted}}) {
            if (text.words.empty())
                continue;
            text.words = fitted(text.words, text.font, width, text.font.bold ? 2 : 6);
            set.height += lineCount(text.words, text.font, width) * text.font.lineHeight();
            set.paragraphs.push_back(std::move(text));
        }
        column.height += set.height + statementGap;
        column.items.push_back(std::move(set));
    }
    return column;
}

} // namespace

Pages pagesOf(const Page& page, const Box& room, const Statements& statements)
{
    Pages pages{page};
    auto rest = room;
    if (!statements.figures.empty()) {
        addTiles(pages.back(), rest.takeTop(88), statements.figures);
        rest.takeTop(10);
    }
    auto column = setStatements(statements.items, 16, room.width);
    for (int size = 15; size >= 12 && column.height > rest.height; --size)
        column = setStatements(statements.items, size, room.width);
    const double air =
        std::clamp((rest.height - column.height) / std::max(1.0, static_cast<double>(column.items.size())), 0.0, 22.0);
    for (const auto& item : column.items) {
        const double height = item.height + statementGap + air;
        if (height > rest.height + 0.5) {
            pages.push_back(page);
            rest = room;
        } else if (&item != &column.items.front()) {
            pages.back().line({rest.x, rest.y, rest.width, 0}, outlineXml(Role::Line, 0.75));
        }
        const auto box = rest.takeTop(height);
        pages.back().add({.box = box.inset(0, 0, column.asideWidth, 0), .paragraphs = item.paragraphs});
        pages.back().text(box.inset(box.width - column.asideWidth, 0, 0, 0), item.aside);
    }
    return pages;
}

} // namespace npuscope::office
