#include "core/writers/markdown.h"

#include "core/text/strings.h"

namespace npuscope {
namespace {

/// Totals are bold, and numbers that were not measured are in italics.
const char* emphasisOf(const Cell& cell, const Row& row)
{
    if (cell.text.empty())
        return "";
    if (row.isTotal)
        return "**";
    return cell.number && cell.origin != Origin::Measured ? "*" : "";
}

} // namespace

std::string markdownText(std::string_view text)
{
    std::string escaped;
    for (const char character : printable(text)) {
        if (contains("\\`*_[]<>&|~#$", {&character, 1})
            || (escaped.empty() && contains("+-=", {&character, 1}) && !parseNumber(text.substr(1, 1))))
            escaped += '\\';
        escaped += character;
    }
    return escaped;
}

std::string markdownTable(const Table& table)
{
    std::string text = "|";
    std::string rule = "|";
    for (const auto& column : table.columns) {
        text += " " + markdownText(joined({column.title, column.unit}, " ")) + " |";
        rule += column.isNumeric ? "--:|" : "---|";
    }
    text += "\n" + rule + "\n";
    for (const auto& row : table.rows) {
        text += "|";
        for (const auto& cell : row.cells) {
            const auto* mark = emphasisOf(cell, row);
            text.append(" ").append(mark).append(markdownText(cell.text)).append(mark).append(" |");
        }
        text += "\n";
    }
    return text;
}

} // namespace npuscope
