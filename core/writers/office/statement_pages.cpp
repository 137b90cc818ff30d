#include "core/writers/office/bodies.h"
#include "core/writers/office/colours.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace npuscope::office {
namespace {

/// Between two cards, and the least above and below a card's text together.
constexpr double cardGap = 5;
constexpr double cardAir = 6;
constexpr double cardPadding = 16;

std::string cardFill(const Page& page, std::uint32_t colour, double strength)
{
    // A tint is harder to see on a dark background.
    const auto background = page.style().background;
    return solidFill(blend(background, colour, isDarkColour(background) ? 2 * strength : strength));
}

void addTiles(Page& page, const Box& row, const std::vector<KeyFigure>& figures)
{
    constexpr double gap = 12;
    constexpr double padding = 12;
    constexpr int mostLabelLines = 3;
    const double pitch = (row.width + gap) / static_cast<double>(figures.size());
    const double width = pitch - gap - 2 * padding;
    Font valueFont{std::clamp(std::floor(0.36 * row.height), 24.0, 72.0), true};
    Font labelFont{std::clamp(std::floor(0.13 * row.height), 14.0, 22.0)};
    for (const auto& figure : figures) {
        while (valueFont.size > 16 && widthOf(figure.value, valueFont) > width)
            --valueFont.size;
        while (labelFont.size > 12 && lineCount(figure.label, labelFont, width) > (row.height < 110 ? 1 : 2))
            --labelFont.size;
    }
    const auto labelLines = [&](const KeyFigure& figure) {
        return std::min(mostLabelLines, lineCount(figure.label, labelFont, width));
    };
    const int lines = labelLines(std::ranges::max(figures, {}, labelLines));
    Box tile{row.x, row.y, pitch - gap, row.height};
    for (const auto& figure : figures) {
        page.add({tile, cardFill(page, page.style().accent, 0.1)});
        // Each has a box of its own, so that the values stay level however a template's font wraps the labels.
        const Text value{fitted(figure.value, valueFont, width, 2), valueFont, Role::Accent, Align::Centre};
        const double valueHeight = lineCount(value.words, valueFont, width) * valueFont.lineHeight();
        const double air = std::max(0.0, tile.height - valueHeight - lines * labelFont.lineHeight()) / 2;
        auto inside = tile.inset(padding, air, padding, air);
        page.text(inside.takeTop(valueHeight), value);
        page.text(inside,
                  {fitted(figure.label, labelFont, width, mostLabelLines), labelFont, Role::Muted, Align::Centre});
        tile.x += pitch;
    }
}

struct SetStatement {
    std::vector<Text> paragraphs;
    Text aside;
    /// With its share of the air and of the gaps.
    double height = 0;
};

struct StatementColumn {
    std::vector<SetStatement> items;
    double asideWidth = 0;
    double height = 0;
};

StatementColumn setStatements(const std::vector<Statement>& items, double size, double room)
{
    constexpr int mostAsideLines = 4;
    const Font leadFont{std::round(1.15 * size), true};
    const double asideWidth = 0.3 * room - cardPadding;
    auto asideFont = leadFont;
    for (const auto& item : items) {
        while (asideFont.size > std::max(12.0, 0.8 * size) && 1.08 * widthOf(item.aside, asideFont) > asideWidth)
            --asideFont.size;
    }
    StatementColumn column;
    for (const auto& item : items)
        column.asideWidth = std::clamp(item.aside.empty() ? 0 : 1.08 * widthOf(item.aside, asideFont) + cardPadding,
                                       column.asideWidth, 0.3 * room);
    const double width = room - column.asideWidth - 2 * cardPadding;
    for (const auto& item : items) {
        SetStatement set{.aside = {fitted(item.aside, asideFont, asideWidth, mostAsideLines), asideFont, Role::Accent,
                                   Align::Right}};
        for (auto text :
             {Text{item.lead, leadFont}, Text{item.text, {size}, item.lead.empty() ? Role::Text : Role::Muted}}) {
            if (text.words.empty())
                continue;
            // Only the smallest type is shortened, so that a larger size that needs it does not seem to fit.
            if (size <= 12)
                text.words = fitted(text.words, text.font, width, text.font.bold ? 3 : 7);
            set.height += lineCount(text.words, text.font, width) * text.font.lineHeight();
            set.paragraphs.push_back(std::move(text));
        }
        set.height = std::max(set.height, lineCount(set.aside.words, asideFont, asideWidth) * asideFont.lineHeight())
            + cardAir + cardGap;
        column.height += set.height;
        column.items.push_back(std::move(set));
    }
    return column;
}

/// In the largest type that leaves some air.
StatementColumn columnFor(const std::vector<Statement>& items, const Box& room)
{
    for (int size = items.size() <= 2 ? 24 : 20; size > 12; --size) {
        auto column = setStatements(items, size, room.width);
        if (column.height <= (size > 15 ? 0.85 : 1) * (room.height + cardGap))
            return column;
    }
    return setStatements(items, 12, room.width);
}

/// The cards share out the room that their text leaves.
void addCards(Page& page, Box room, std::span<const SetStatement> items, double asideWidth)
{
    room.height += cardGap;
    const auto count = static_cast<double>(items.size());
    const double evenHeight = room.height / count;
    const bool areEven =
        std::ranges::all_of(items, [&](const auto& item) { return item.height + cardAir <= evenHeight; });
    double spare = room.height;
    for (const auto& item : items)
        spare -= item.height;
    for (const auto& item : items) {
        const auto box =
            room.takeTop(areEven ? evenHeight : item.height + std::max(0.0, spare) / count).inset(0, 0, 0, cardGap);
        page.add({box, cardFill(page, page.style().text, 0.045)});
        page.add({{box.x, box.y, 3, box.height}, solidFill(Role::Accent)});
        page.add({.box = box.inset(cardPadding, 0, asideWidth + cardPadding, 0), .paragraphs = item.paragraphs});
        page.text(box.inset(box.width - asideWidth, 0, cardPadding, 0), item.aside);
    }
}

} // namespace

Pages pagesOf(const Page& page, const Box& room, const Statements& statements)
{
    Pages pages{page};
    auto rest = room;
    if (!statements.figures.empty()) {
        const double lowestTiles = std::clamp(0.22 * room.height, 62.0, 80.0);
        const double share = std::max(0.2, 0.62 - 0.11 * static_cast<double>(statements.items.size()));
        const double spare = room.height - setStatements(statements.items, 15, room.width).height - 12;
        const double height = std::max(lowestTiles, std::min(share * room.height, spare));
        addTiles(pages.back(), rest.takeTop(statements.items.empty() ? room.height : height), statements.figures);
        rest.takeTop(12);
    }
    const auto column = columnFor(statements.items, rest);
    const double pagesNeeded = std::ceil((column.height - cardGap + room.height - rest.height - 0.5) / room.height);
    const auto mostOnAPage =
        static_cast<std::size_t>(std::ceil(static_cast<double>(column.items.size()) / std::max(1.0, pagesNeeded)));
    for (std::span<const SetStatement> items = column.items; !items.empty();) {
        std::size_t count = 1;
        double height = items.front().height;
        while (count < std::min(items.size(), mostOnAPage)
               && height + items[count].height <= rest.height + cardGap + 0.5)
            height += items[count++].height;
        const bool isBelowTiles = rest.height < room.height;
        if (!isBelowTiles || height <= rest.height + cardGap + 0.5) {
            // What is on a page of its own may take larger type.
            const auto first = statements.items.end() - std::ssize(items);
            const auto shown = columnFor({first, first + static_cast<std::ptrdiff_t>(count)}, rest);
            addCards(pages.back(), rest, shown.items, shown.asideWidth);
            items = items.subspan(count);
        }
        if (!items.empty())
            pages.push_back(page);
        rest = room;
    }
    return pages;
}

} // namespace npuscope::office
