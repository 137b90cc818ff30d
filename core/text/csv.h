#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

using CsvRow = std::vector<std::string>;

/// The fields of one line. Past `mostFields`, the rest of the line is the last field, for writers that do not quote.
CsvRow splitCsvLine(std::string_view line, std::size_t mostFields = SIZE_MAX);

/// Rows whose fields are found by the name of their column.
class CsvTable {
public:
    CsvTable() = default;
    /// The first line that is not blank is the header.
    explicit CsvTable(std::string_view text);

    const CsvRow& header() const { return m_header; }
    /// Rows that repeat the header are kept.
    const std::vector<CsvRow>& rows() const { return m_rows; }
    bool has(std::string_view column) const;
    /// Empty when the column, or this row's field, is missing.
    std::string_view text(const CsvRow& row, std::string_view column) const;
    std::optional<double> number(const CsvRow& row, std::string_view column) const;

private:
    CsvRow m_header;
    std::vector<CsvRow> m_rows;
};

} // namespace npuscope
