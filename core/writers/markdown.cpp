#include "core/writers/markdown.h"

#include "core/text/strings.h"

namespace npuscope {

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
            const auto* mark = cell.text.empty()                 ? ""
                : row.isTotal                                    ? "**"
                : cell.number && cell.origin != Origin::Measured ? "*"
                                                                 : "";
            text.append(" ").append(mark).append(markdownText(cell.text)).append(mark).append(" |");
        }
        text += "\n";
    }
    return text;
}

} // namespace npuscope
