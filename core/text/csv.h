#pragma once

#include "core/text/csv_layout.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace npuscope {

/// The cells of one line, without padding, quotes, or the empty cells that end it.
CsvRow splitCsvLine(std::string_view line, char separator = ',');

/// A number whose decimal mark is `decimalMark`, and whose digits may be grouped in threes by any other mark.
std::optional<double> parseSpreadsheetNumber(std::string_view text, char decimalMark);

/// Rows whose cells are found by the name of their column, as a tool wrote them or a spreadsheet saved them again.
class CsvTable {
public:
    CsvTable() = default;
    /// For a table that no person touches: commas, with the header on the first line that is not blank.
    explicit CsvTable(std::string_view text);
    /// The header is the first line that `layout` takes for one, between commas, semicolons or tabs; it is empty if
    /// there is none. It is respelled, as are the rows that repeat it. Rows of totals are left out.
    CsvTable(std::string_view text, const CsvLayout& layout);

    /// For a tool that does not quote the commas in one column: what a row has too many goes into that one.
    void joinExtraCells(std::string_view column, std::string_view glue);
    void setHeader(CsvRow header) { m_header = std::move(header); }

    const CsvRow& header() const { return m_header; }
    /// Without blank rows. Rows that repeat the header are kept.
    const std::vector<CsvRow>& rows() const { return m_rows; }
    /// `row` must be one of rows().
    std::size_t lineOf(const CsvRow& row) const { return m_lines.at(static_cast<std::size_t>(&row - m_rows.data())); }
    bool has(std::string_view column) const;
    /// Empty when the column, or this row's cell, is missing.
    std::string_view text(const CsvRow& row, std::string_view column) const;
    /// Nothing for "1,234" when no other cell shows which mark is the decimal one.
    std::optional<double> number(std::string_view cell) const;
    std::optional<double> number(const CsvRow& row, std::string_view column) const { return number(text(row, column)); }
    /// Throws BadInput, with `code`, that names the line and the cell.
    double required(const CsvRow& row, std::string_view column, const std::string& code) const;

private:
    void read(std::string_view text, const CsvLayout* layout);

    CsvRow m_header;
    std::vector<CsvRow> m_rows;
    std::vector<std::size_t> m_lines;
    /// Zero when the cells do not tell.
    char m_decimalMark = 0;
};

} // namespace npuscope
