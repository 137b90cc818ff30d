#include "core/text/csv.h"

#include "core/events/failure.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

/// The decimal mark that a cell proves; zero if it reads with both or with neither.
char provenMark(std::string_view cell)
{
    if (cell.find_first_of(".,") == std::string_view::npos)
        return 0;
    const bool takesPoint = parseSpreadsheetNumber(cell, '.').has_value();
    if (takesPoint == parseSpreadsheetNumber(cell, ',').has_value())
        return 0;
    return takesPoint ? '.' : ',';
}

char decimalMarkOf(const std::vector<CsvRow>& rows, char separator)
{
    bool hasPoint = false;
    bool hasComma = false;
    for (const auto& row : rows) {
        for (const auto& cell : row) {
            const char mark = provenMark(cell);
            hasPoint |= mark == '.';
            hasComma |= mark == ',';
        }
    }
    if (hasComma)
        return hasPoint ? '\0' : ',';
    return hasPoint || separator == ',' ? '.' : '\0';
}

/// Where the quoted cell that is open at `from` closes.
std::size_t closingQuote(std::string_view text, std::size_t from)
{
    auto quote = text.find('"', from);
    while (quote != std::string_view::npos && text.substr(quote, 2) == "\"\"")
        quote = text.find('"', quote + 2);
    return quote;
}

/// `line`, which is part of `text`, with the further lines that its quoted cells span. A quote that closes in the
/// middle of a cell, or never, was only a character.
std::string_view withQuotedLines(std::string_view text, std::string_view line, char separator)
{
    const auto rest = text.substr(static_cast<std::size_t>(line.data() - text.data()));
    for (auto quote = line.find('"'); quote != std::string_view::npos; quote = line.find('"', quote + 1)) {
        if (quote > 0 && line[quote - 1] != separator)
            continue;
        quote = closingQuote(rest, quote + 1);
        if (quote == std::string_view::npos)
            break;
        const char next = quote + 1 < rest.size() ? rest[quote + 1] : '\n';
        if (quote >= line.size() && (next == separator || next == '\r' || next == '\n'))
            line = rest.substr(0, rest.find_first_of("\r\n", quote));
    }
    return line;
}

/// A person's totals, or the end of the Markdown block that the table was copied from.
bool isNoRecord(const CsvRow& row)
{
    return isTotalRow(row) || row == CsvRow{"```"};
}

} // namespace

CsvRow splitCsvLine(std::string_view line, char separator)
{
    CsvRow cells(1);
    bool isQuoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        auto& cell = cells.back();
        if (isQuoted && line.substr(i, 2) == "\"\"")
            cell += line[i++];
        else if (line[i] == '"' && (isQuoted || cell.empty()))
            isQuoted = !isQuoted;
        else if (line[i] == separator && !isQuoted)
            cells.emplace_back();
        else if (line[i] != ' ' || !cell.empty())
            cell += line[i];
    }
    for (auto& cell : cells)
        cell = std::string(trimmed(cell));
    while (!cells.empty() && cells.back().empty())
        cells.pop_back();
    return cells;
}

std::optional<double> parseSpreadsheetNumber(std::string_view text, char decimalMark)
{
    text = trimmed(text);
    text.remove_suffix(text.ends_with('%') ? 1 : 0);
    std::string plain(text.substr(0, text.find_first_not_of("-0123456789")));
    text.remove_prefix(plain.size());
    const std::size_t sign = plain.starts_with('-') ? 1 : 0;
    const bool mayBeGrouped = plain.size() > sign && plain.size() <= sign + 3 && plain[sign] != '0';
    for (const std::string_view mark : {decimalMark == '.' ? "," : ".", " ", "'", "\xC2\xA0", "\xE2\x80\xAF"}) {
        while (mayBeGrouped && text.starts_with(mark)
               && std::min(text.find_first_not_of("0123456789", mark.size()), text.size()) == mark.size() + 3) {
            plain += text.substr(mark.size(), 3);
            text.remove_prefix(mark.size() + 3);
        }
    }
    if (text.starts_with(decimalMark)) {
        plain += '.';
        text.remove_prefix(1);
    }
    return contains(text, ".") ? std::nullopt : parseNumber(plain += text);
}

CsvTable::CsvTable(std::string_view text)
{
    read(text, nullptr);
}

CsvTable::CsvTable(std::string_view text, const CsvLayout& layout)
{
    read(text, &layout);
}

void CsvTable::read(std::string_view text, const CsvLayout* layout)
{
    char separator = layout ? '\0' : ',';
    std::size_t number = 0;
    std::string_view record = text.substr(0, 0);
    for (const auto line : lines(text)) {
        ++number;
        if (line.data() < record.data() + record.size())
            continue;
        if (separator == 0 && layout)
            separator = layout->separatorOf(line);
        record = separator == 0 ? line : withQuotedLines(text, line, separator);
        auto cells = separator == 0 ? CsvRow{} : splitCsvLine(record, separator);
        if (m_header.empty()) {
            m_header = layout ? layout->respelled(cells) : cells;
        } else if (layout && layout->isHeader(cells)) {
            m_rows.push_back(m_header);
            m_lines.push_back(number);
        } else if (!cells.empty() && !(layout && isNoRecord(cells))) {
            m_rows.push_back(std::move(cells));
            m_lines.push_back(number);
        }
    }
    m_decimalMark = decimalMarkOf(m_rows, separator);
}

void CsvTable::joinExtraCells(std::string_view column, std::string_view glue)
{
    const auto place = std::ranges::find(m_header, column) - m_header.begin();
    for (auto& row : m_rows) {
        const auto extra = std::ssize(row) - std::ssize(m_header);
        if (extra <= 0 || place == std::ssize(m_header))
            continue;
        const auto first = row.begin() + place;
        *first = joined({first, first + extra + 1}, glue);
        row.erase(first + 1, first + extra + 1);
    }
}

bool CsvTable::has(std::string_view column) const
{
    return std::ranges::find(m_header, column) != m_header.end();
}

std::string_view CsvTable::text(const CsvRow& row, std::string_view column) const
{
    const auto index = static_cast<std::size_t>(std::ranges::find(m_header, column) - m_header.begin());
    return index < std::min(row.size(), m_header.size()) ? std::string_view(row[index]) : "";
}

std::optional<double> CsvTable::number(std::string_view cell) const
{
    if (m_decimalMark != 0)
        return parseSpreadsheetNumber(cell, m_decimalMark);
    const auto withPoint = parseSpreadsheetNumber(cell, '.');
    const auto withComma = parseSpreadsheetNumber(cell, ',');
    if (withPoint && withComma && *withPoint != *withComma)
        return std::nullopt;
    return withPoint ? withPoint : withComma;
}

double CsvTable::required(const CsvRow& row, std::string_view column, const std::string& code) const
{
    const auto cell = text(row, column);
    if (const auto value = number(cell))
        return *value;
    const auto where = fmt::format("Line {}", lineOf(row));
    if (cell.empty())
        throw BadInput(code, fmt::format("{} has no value for \"{}\".", where, column),
                       "Check that the file is whole.");
    const bool isAmbiguous = parseSpreadsheetNumber(cell, '.') && parseSpreadsheetNumber(cell, ',');
    throw BadInput(code,
                   fmt::format("{} has \"{}\" for \"{}\", which {}.", where, printable(cell.substr(0, 40)), column,
                               isAmbiguous ? "could be thousands or decimals" : "is not a number"),
                   "Use the file as the tool wrote it, or save it without thousands separators.");
}

} // namespace npuscope
