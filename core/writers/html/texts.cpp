#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/html/bodies.h"
#include "core/writers/html/markup.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::html {
namespace {

std::string_view classOfColumn(const Column& column)
{
    if (column.isCode)
        return "code";
    return column.isNumeric ? "number" : "text";
}

std::string cellMarkup(const Cell& cell, const Column& column)
{
    // A longer text may break within a word, so that one tensor's name cannot widen the whole table.
    constexpr std::size_t longestUnbroken = 40;
    return fmt::format(R"(<td class="{}{}{}"{}{}>{}</td>)", classOfColumn(column),
                       cell.text.size() > longestUnbroken ? " long" : "",
                       cell.origin > Origin::Sampled ? " unmeasured" : "",
                       cell.number ? fmt::format(R"( data-value="{:.9g}")", *cell.number) : "", tooltip(cell.tooltip),
                       escaped(cell.text));
}

/// After the first, those that have something in a row. A text that the row's name includes does not count.
std::vector<std::size_t> filledColumns(const Table& table)
{
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
        const auto isFilled = [&](const Row& row) {
            if (index >= row.cells.size())
                return false;
            const auto& text = row.cells[index].text;
            const bool isInName = !table.columns[index].isNumeric && contains(row.cells[0].text, " " + text);
            return !text.empty() && text != "—" && !isInName;
        };
        if (index == 0 || std::ranges::any_of(table.rows, isFilled))
            indexes.push_back(index);
    }
    return indexes;
}

} // namespace

std::string tableMarkup(const Table& table)
{
    constexpr std::size_t mostRows = 200;
    if (table.rows.empty())
        return {};
    // The order of source lines is their meaning.
    const bool isListing = std::ranges::any_of(table.columns, &Column::isCode);
    const auto columns = filledColumns(table);
    std::string head;
    for (const auto index : columns) {
        const auto& column = table.columns[index];
        const auto title = escaped(column.title) + " " + textElement("small", "", column.unit);
        head += fmt::format(R"(<th scope="col" class="{}"{}>{}</th>)", classOfColumn(column), tooltip(column.tooltip),
                            isListing ? title : "<button>" + title + "</button>");
    }
    std::string body;
    for (std::size_t place = 0; place < std::min(table.rows.size(), mostRows); ++place) {
        const auto& row = table.rows[place];
        body += row.isTotal ? R"(<tr class="total">)" : "<tr>";
        for (const auto index : columns)
            body += cellMarkup(index < row.cells.size() ? row.cells[index] : Cell{}, table.columns[index]);
        body += "</tr>\n";
    }
    const auto remark = table.rows.size() > mostRows
        ? fmt::format("The first {} of {}.", mostRows, formatCounted(table.rows.size(), "row"))
        : "";
    return fmt::format(
        R"(<div class="scroller"><table class="{}"><thead><tr>{}</tr></thead><tbody>{}</tbody></table></div>{})",
        isListing ? "listing" : "sortable", head, body, textElement("p", "source", remark));
}

std::string statementsMarkup(const Statements& statements)
{
    std::string figures;
    for (const auto& figure : statements.figures)
        figures +=
            fmt::format("<li>{} {}</li>", textElement("strong", "", figure.value), textElement("p", "", figure.label));
    std::string items;
    for (const auto& item : statements.items)
        items += fmt::format("<li>{}{}{}</li>", textElement("strong", "", item.lead),
                             textElement("span", "aside", item.aside), textElement("p", "", item.text));
    return (figures.empty() ? "" : R"(<ul class="key-figures">)" + figures + "</ul>")
        + (items.empty() ? "" : R"(<ul class="statements">)" + items + "</ul>");
}

} // namespace npuscope::html
