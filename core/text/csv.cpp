#include "core/text/csv.h"

#include "core/text/strings.h"

#include <algorithm>

namespace npuscope {

CsvRow splitCsvLine(std::string_view line, std::size_t mostFields)
{
    CsvRow fields(1);
    bool isQuoted = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        if (isQuoted && line.substr(i, 2) == "\"\"")
            fields.back() += line[i++];
        else if (line[i] == '"' && (isQuoted || fields.back().empty()))
            isQuoted = !isQuoted;
        else if (line[i] == ',' && !isQuoted && fields.size() < mostFields)
            fields.emplace_back();
        else
            fields.back() += line[i];
    }
    return fields;
}

CsvTable::CsvTable(std::string_view text)
{
    for (const auto line : lines(text)) {
        if (trimmed(line).empty())
            continue;
        if (m_header.empty())
            m_header = splitCsvLine(trimmed(line));
        else
            m_rows.push_back(splitCsvLine(line, m_header.size()));
    }
    for (auto& column : m_header)
        column = std::string(trimmed(column));
}

bool CsvTable::has(std::string_view column) const
{
    return std::ranges::find(m_header, column) != m_header.end();
}

std::string_view CsvTable::text(const CsvRow& row, std::string_view column) const
{
    const auto index = static_cast<std::size_t>(std::ranges::find(m_header, column) - m_header.begin());
    return index < row.size() ? std::string_view(row[index]) : "";
}

std::optional<double> CsvTable::number(const CsvRow& row, std::string_view column) const
{
    return parseNumber(text(row, column));
}

} // namespace npuscope
