#include "core/writers/office/xlsx.h"

#include "core/run/finding_ids.h"
#include "core/store/files.h"
#include "core/writers/office/excel_text.h"
#include "core/writers/office/lettering.h"

#include <fmt/format.h>
#include <xlsxwriter.h>

#include <algorithm>
#include <cerrno>
#include <clocale>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <tuple>
#include <unistd.h>

namespace npuscope {
namespace {

Failure workbookFailure(const std::string& reason)
{
    return {finding::cannotWrite, "The workbook could not be made: " + reason + ".",
            "Check that the temporary folder can be written to and has room."};
}

/// A temporary file for the workbook, since libxlsxwriter writes only to a named file.
class WorkbookFile {
public:
    WorkbookFile()
    {
        std::error_code error;
        folder = std::filesystem::temp_directory_path(error).string();
        if (error)
            throw workbookFailure(error.message());
        path = folder + "/npuscope-XXXXXX";
        const int descriptor = mkstemp(path.data());
        if (descriptor < 0)
            throw workbookFailure(std::strerror(errno));
        close(descriptor);
    }
    WorkbookFile(const WorkbookFile&) = delete;
    ~WorkbookFile() { unlink(path.c_str()); }

    std::string folder;
    std::string path;
};

/// Puts this thread in the C locale while it lives. libxlsxwriter prints numbers with printf, which would otherwise
/// follow the user's locale.
class ScopedCLocale {
public:
    ScopedCLocale() = default;
    ScopedCLocale(const ScopedCLocale&) = delete;
    ~ScopedCLocale() { freelocale(uselocale(m_previous)); }

private:
    locale_t m_previous = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

struct CellStyle {
    std::string numberFormat = "General";
    bool isRightAligned = false;
    bool bold = false;
    bool italic = false;
    bool isHeader = false;

    auto key() const { return std::tie(numberFormat, isRightAligned, bold, italic, isHeader); }
    bool operator<(const CellStyle& other) const { return key() < other.key(); }
};

std::string headerOf(const Column& column)
{
    return column.unit.empty() ? column.title : fmt::format("{} ({})", column.title, column.unit);
}

/// Nothing for a cell that shows a word and has its number only to be sorted by.
std::optional<double> shownNumberOf(const Cell& cell)
{
    const bool isWord = !cell.text.empty() && cell.text.find_first_of("0123456789") == std::string::npos;
    if (isWord || !cell.number || !std::isfinite(*cell.number))
        return std::nullopt;
    return cell.number;
}

/// Excel measures a column's width by the digit 0.
double columnWidthInDigits(const Table& table, std::size_t index)
{
    constexpr office::Font font{11, true};
    double widest = office::widthOf(headerOf(table.columns[index]), font);
    for (const auto& row : table.rows) {
        if (index < row.cells.size())
            widest = std::max(widest, office::widthOf(row.cells[index].text, font));
    }
    return std::clamp(widest / office::widthOf("0", font) + 3, 10.0, 70.0);
}

class WorkbookWriter {
public:
    explicit WorkbookWriter(WorkbookFile& file)
    {
        lxw_workbook_options options{.tmpdir = file.folder.data()};
        m_book.reset(workbook_new_opt(file.path.c_str(), &options));
        if (!m_book)
            check(LXW_ERROR_MEMORY_MALLOC_FAILED);
    }

    void addSheet(const std::string& name, const Table& table)
    {
        auto* sheet = workbook_add_worksheet(m_book.get(), name.c_str());
        if (!sheet)
            throw workbookFailure("a sheet cannot be named " + name);
        if (table.rows.size() >= LXW_ROW_MAX || table.columns.size() > LXW_COL_MAX)
            throw Failure(finding::cannotWrite, "The table " + name + " is too large for Excel.", "Export it as CSV.");
        worksheet_freeze_panes(sheet, 1, 0);
        for (std::size_t column = 0; column < table.columns.size(); ++column)
            writeColumn(sheet, table, static_cast<lxw_col_t>(column));
    }

    void finish() { check(workbook_close(m_book.release())); }

private:
    static void check(lxw_error error)
    {
        if (error != LXW_NO_ERROR)
            throw workbookFailure(lxw_strerror(error));
    }

    lxw_format* formatFor(const CellStyle& style)
    {
        auto*& format = m_formats[style];
        if (format)
            return format;
        format = workbook_add_format(m_book.get());
        if (style.numberFormat != "General")
            format_set_num_format(format, style.numberFormat.c_str());
        if (style.isRightAligned)
            format_set_align(format, LXW_ALIGN_RIGHT);
        if (style.bold)
            format_set_bold(format);
        if (style.italic)
            format_set_italic(format);
        if (style.isHeader)
            format_set_bottom(format, LXW_BORDER_THIN);
        return format;
    }

    void writeColumn(lxw_worksheet* sheet, const Table& table, lxw_col_t index)
    {
        const auto& column = table.columns[index];
        const CellStyle headerStyle{.isRightAligned = column.isNumeric, .bold = true, .isHeader = true};
        writeText(sheet, 0, index, headerOf(column), headerStyle);
        lxw_row_t line = 0;
        for (const auto& row : table.rows) {
            ++line;
            if (index >= row.cells.size())
                continue;
            const auto& cell = row.cells[index];
            CellStyle style{
                .isRightAligned = column.isNumeric, .bold = row.isTotal, .italic = cell.origin != Origin::Measured};
            if (const auto number = shownNumberOf(cell)) {
                style.numberFormat = office::numberFormat(*number, cell.text);
                check(worksheet_write_number(sheet, line, index, *number, formatFor(style)));
            } else if (!cell.text.empty()) {
                writeText(sheet, line, index, cell.text, style);
            }
        }
        worksheet_set_column(sheet, index, index, columnWidthInDigits(table, index), nullptr);
    }

    void writeText(lxw_worksheet* sheet, lxw_row_t line, lxw_col_t column, std::string_view text,
                   const CellStyle& style)
    {
        check(worksheet_write_string(sheet, line, column, office::cellString(text).c_str(), formatFor(style)));
    }

    std::unique_ptr<lxw_workbook, decltype(&lxw_workbook_free)> m_book{nullptr, lxw_workbook_free};
    std::map<CellStyle, lxw_format*> m_formats;
};

} // namespace

std::string writeXlsx(const std::vector<Sheet>& sheets)
{
    const ScopedCLocale locale;
    WorkbookFile file;
    WorkbookWriter writer(file);
    office::SheetNames names;
    for (const auto& sheet : sheets)
        writer.addSheet(names.add(sheet.name), sheet.table);
    writer.finish();
    return readFile(file.path);
}

} // namespace npuscope
