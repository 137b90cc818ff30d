#include "core/text/strings.h"
#include "core/writers/office/bodies.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <span>

namespace npuscope::office {
namespace {

constexpr double cellPadding = 6;
constexpr int mostHeaderLines = 3;
/// What a row may have beyond its text, so that a few rows still fill the slide.
constexpr double mostRowAir = 66;

struct SizedColumn {
    std::size_t index = 0;
    /// The least that is legible, and what shows every cell whole on one line.
    double least = 0;
    double wanted = 0;
    double width = 0;
};

using SizedColumns = std::vector<SizedColumn>;

double totalOf(const SizedColumns& columns, double SizedColumn::*member)
{
    return std::accumulate(columns.begin(), columns.end(), 0.0,
                           [&](double sum, const auto& column) { return sum + column.*member; });
}

SizedColumns measuredColumns(const Table& table, double size)
{
    SizedColumns columns;
    for (const auto& column : table.columns) {
        const auto index = columns.size();
        const Font bold{size, true};
        double heading = std::max(widthOf(column.unit, bold), size);
        for (const auto word : words(column.title))
            heading = std::max(heading, std::min(widthOf(word, bold), 160.0));
        while (heading < 160 && lineCount(column.title, bold, heading) >= mostHeaderLines)
            heading += 4;
        double cells = 0;
        double longestWord = 0;
        for (const auto& row : table.rows) {
            if (index >= row.cells.size())
                continue;
            cells = std::max(cells, widthOf(row.cells[index].text, {size, row.isTotal}));
            for (const auto word : words(row.cells[index].text))
                longestWord = std::max(longestWord, widthOf(word, {size, row.isTotal}));
        }
        // Phrases take two lines before their column goes to a further page.
        const double wrapped = index == 0 ? cells : std::max(longestWord, 0.55 * cells);
        const double least = std::max(heading, column.isNumeric ? std::min(cells, 240.0) : std::min(wrapped, 150.0));
        columns.push_back({index, least + 2 * cellPadding, std::max(least, cells) + 2 * cellPadding});
    }
    return columns;
}

/// Spare width goes first to the columns that lack the least; what is left over is shared equally.
SizedColumns widened(SizedColumns columns, double room)
{
    std::ranges::sort(columns, {}, [](const SizedColumn& column) { return column.wanted - column.least; });
    double spare = room - totalOf(columns, &SizedColumn::least);
    auto waiting = static_cast<double>(columns.size());
    for (auto& column : columns) {
        column.width = std::min(column.wanted, column.least + spare / waiting--);
        spare -= column.width - column.least;
    }
    for (auto& column : columns)
        column.width += spare / static_cast<double>(columns.size());
    std::ranges::sort(columns, {}, &SizedColumn::index);
    return columns;
}

/// Columns that do not fit go on a further page, after the first one again.
std::vector<SizedColumns> columnGroups(const SizedColumns& columns, double room)
{
    std::vector<SizedColumns> groups(1);
    for (const auto& column : columns) {
        if (groups.back().size() > 1 && totalOf(groups.back(), &SizedColumn::least) + column.least > room)
            groups.push_back({columns.front()});
        groups.back().push_back(column);
    }
    for (auto& group : groups)
        group = widened(group, room);
    return groups;
}

struct Rule {
    Role role = Role::Line;
    double width = 0.75;
};

constexpr Rule strongRule{Role::Muted, 1.25};

std::string cellXml(const std::string& paragraphs, std::string_view anchor, const std::optional<Rule>& above,
                    const Rule& below)
{
    const auto border = [](char side, const std::optional<Rule>& rule) {
        return fmt::format(R"(<a:ln{0} w="{1}">{2}</a:ln{0}>)", side, rule ? emu(rule->width) : 0,
                           rule ? solidFill(rule->role) : noFill);
    };
    return fmt::format("<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>{0}</a:txBody>"
                       R"(<a:tcPr marL="{1}" marR="{1}" marT="{2}" marB="{2}" anchor="{3}">{4}{5}</a:tcPr></a:tc>)",
                       paragraphs, emu(cellPadding - 1), emu(2), anchor,
                       border('L', {}) + border('R', {}) + border('T', above) + border('B', below), noFill);
}

struct TableLayout {
    const Table& table;
    const SizedColumns& columns;
    double size;

    Align alignOf(const SizedColumn& column) const
    {
        return table.columns[column.index].isNumeric ? Align::Right : Align::Left;
    }

    double headerHeight() const
    {
        int lines = 1;
        for (const auto& column : columns) {
            const auto& heading = table.columns[column.index];
            lines = std::max(
                lines,
                std::min(lineCount(heading.title, {size, true}, column.width - 2 * cellPadding), mostHeaderLines)
                    + (heading.unit.empty() ? 0 : 1));
        }
        return lines * Font{size}.lineHeight() + 8;
    }

    /// For as many lines as its longest phrase takes, within reason.
    double leastHeightOf(const Row& row) const
    {
        int lines = 1;
        for (const auto& column : columns) {
            if (column.index < row.cells.size() && contains(row.cells[column.index].text, " "))
                lines = std::clamp(
                    lineCount(row.cells[column.index].text, {size, row.isTotal}, column.width - 2 * cellPadding), lines,
                    3);
        }
        return lines * Font{size}.lineHeight() + 4.5;
    }

    double leastHeightOf(std::span<const Row> rows) const
    {
        return std::accumulate(rows.begin(), rows.end(), 0.0,
                               [&](double sum, const Row& row) { return sum + leastHeightOf(row); });
    }

    std::string headerXml() const
    {
        std::string grid;
        std::string cells;
        for (const auto& column : columns) {
            const auto& heading = table.columns[column.index];
            const double width = column.width - 2 * cellPadding;
            auto text = paragraphXml({fitted(heading.title, {size, true}, width, mostHeaderLines),
                                      {size, true},
                                      Role::Text,
                                      alignOf(column)});
            if (!heading.unit.empty())
                text += paragraphXml({fitted(heading.unit, {size}, width), {size}, Role::Muted, alignOf(column)});
            grid += fmt::format(R"(<a:gridCol w="{}"/>)", emu(column.width));
            cells += cellXml(text, "b", {}, strongRule);
        }
        return fmt::format(R"(<a:tblPr firstRow="1"/><a:tblGrid>{}</a:tblGrid><a:tr h="{}">{}</a:tr>)", grid,
                           emu(headerHeight()), cells);
    }

    std::string rowXml(const Row& row, double height, const Rule& above, const Rule& below) const
    {
        std::string cells;
        for (const auto& column : columns) {
            const auto cell = column.index < row.cells.size() ? row.cells[column.index] : Cell{};
            const Font font{size, row.isTotal, cell.number && cell.origin != Origin::Measured};
            // A phrase may wrap; a name would break in mid-word.
            const int lines =
                contains(cell.text, " ") ? std::max(1, static_cast<int>((height - 4) / font.lineHeight())) : 1;
            cells += cellXml(paragraphXml({fitted(cell.text, font, column.width - 2 * cellPadding, lines), font,
                                           Role::Text, alignOf(column)}),
                             "ctr", above, below);
        }
        return fmt::format(R"(<a:tr h="{}">{}</a:tr>)", emu(height), cells);
    }

    std::string xml(std::span<const Row> rows, double air) const
    {
        auto text = headerXml();
        auto above = strongRule;
        for (std::size_t index = 0; index < rows.size(); ++index) {
            const auto below = index + 1 < rows.size() && rows[index + 1].isTotal ? strongRule : Rule{};
            text += rowXml(rows[index], leastHeightOf(rows[index]) + air, above, below);
            above = below;
        }
        return "<a:tbl>" + text + "</a:tbl>";
    }
};

} // namespace

Pages pagesOf(const Page& page, const Box& room, const Table& table)
{
    if (table.columns.empty())
        return {};
    double size = 20;
    while (size > 12
           && (totalOf(measuredColumns(table, size), &SizedColumn::wanted) > room.width
               || size * (1.8 * static_cast<double>(table.rows.size()) + 4) > room.height))
        --size;
    Pages pages;
    for (const auto& columns : columnGroups(measuredColumns(table, size), room.width)) {
        const TableLayout layout{table, columns, size};
        const double height = room.height - layout.headerHeight();
        std::span<const Row> rest = table.rows;
        const auto count = static_cast<double>(std::max<std::size_t>(1, rest.size()));
        const auto perPage = rowsPerPage(rest.size(), height, std::max(1.0, layout.leastHeightOf(rest) / count));
        do {
            auto rows = rest.first(std::min(perPage, rest.size()));
            while (rows.size() > 1 && layout.leastHeightOf(rows) > height)
                rows = rows.first(rows.size() - 1);
            const double spare = height - layout.leastHeightOf(rows);
            const double air = std::clamp(spare / static_cast<double>(perPage), 0.0, mostRowAir);
            pages.emplace_back(page).table(room.inset(0, 0, 0, spare - air * static_cast<double>(rows.size())),
                                           layout.xml(rows, air));
            rest = rest.subspan(rows.size());
        } while (!rest.empty());
    }
    return pages;
}

} // namespace npuscope::office
