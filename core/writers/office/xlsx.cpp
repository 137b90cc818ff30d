#include "core/writers/office/xlsx.h"

#include "core/run/finding_ids.h"
#include "core/store/files.h"
#include "core/text/strings.h"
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
#include <set>
#include <tuple>
#include <unistd.h>

namespace npuscope {
namespace {

Failure workbookFailure(const std::string& reason)
{
    return {finding::cannotWrite, "The workbook could not be made: " + reason + ".",
            "Check that the temporary folder can be written to and has room."};
}

/// libxlsxwriter writes only to a named file.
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

/// libxlsxwriter prints numbers with printf, which would follow the user's locale.
class NeutralLocale {
public:
    NeutralLocale() = default;
    NeutralLocale(const NeutralLocale&) = delete;
    ~NeutralLocale() { freelocale(uselocale(m_previous)); }

private:
    locale_t m_previous = uselocale(newlocale(LC_ALL_MASK, "C", nullptr));
};

/// Excel wants at most 31 UTF-16 units, none of a few marks, and no two names that differ only in case.
std::string sheetName(std::string_view wish, std::set<std::string>& taken)
{
    const auto unitsOf = [](const std::string& text) {
        return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; })
            + std::ranges::count_if(text, [](char byte) { return (byte & 0xF8) == 0xF0; });
    };
    auto base = office::legible(wish, 31);
    std::ranges::replace_if(
        base,
        [](char mark) {
            return contains("[]:*?/\\'", {&mark, 1});
        },
        ' ');
    base = trimmed(base).empty() ? "Sheet" : std::string(trimmed(base));
    for (int number = 1;; ++number) {
        const auto suffix = number == 1 ? "" : fmt::format(" ({})", number);
        auto name = base + suffix;
        for (std::size_t length = 30; unitsOf(name) > 31; --length)
            name = office::legible(base, length) + suffix;
        if (taken.insert(lowered(name)).second)
            return name;
    }
}

/// Excel reads "_x0041_" as "A" unless its first underscore is itself spelt that way.
std::string cellString(std::string_view text)
{
    auto result = office::legible(text, 16000);
    for (auto at = result.find("_x"); at != std::string::npos; at = result.find("_x", at + 1)) {
        if (at + 6 < result.size() && result[at + 6] == '_' && parseCount(result.substr(at + 2, 4), 16)) {
            result.insert(at + 1, "x005F_");
            at += 6;
        }
    }
    return result;
}

/// The format that shows `number` as `text` does, such as `#,##0.0," kB"` for 18100 and "18.1 kB".
std::string numberFormat(double number, std::string_view text)
{
    const auto start = std::min(text.find_first_of("0123456789"), text.size());
    const auto end = std::min(text.find_first_not_of("0123456789,.", start), text.size());
    std::string digits(text.substr(start, end - start));
    std::erase(digits, ',');
    const auto shown = parseNumber(digits);
    const auto decimals = contains(digits, ".") ? digits.size() - digits.find('.') - 1 : 0;
    auto suffix = office::legible(text.substr(end), 40);
    std::erase_if(suffix, [](char mark) { return mark == '"' || mark == '\\'; });
    for (std::size_t thousands = 0; shown && decimals < 16 && thousands < 4; ++thousands) {
        if (std::abs(std::abs(number) / std::pow(1000, thousands) - *shown) > 0.51 * std::pow(0.1, decimals))
            continue;
        const auto format = (decimals > 0 ? "#,##0." : "#,##0") + std::string(decimals, '0')
            + std::string(thousands, ',') + (suffix.empty() ? "" : '"' + suffix + '"');
        return text.starts_with('+') ? fmt::format("+{0};-{0}", format) : format;
    }
    return "General";
}

struct CellLook {
    std::string numberFormat = "General";
    bool isRight = false;
    bool bold = false;
    bool italic = false;
    bool isHeader = false;

    auto key() const { return std::tie(numberFormat, isRight, bold, italic, isHeader); }
    bool operator<(const CellLook& other) const { return key() < other.key(); }
};

class WorkbookWriter {
public:
    explicit WorkbookWriter(WorkbookFile& file)
    {
        lxw_workbook_options options{.tmpdir = file.folder.data()};
        m_book.reset(workbook_new_opt(file.path.c_str(), &options));
        if (!m_book)
            check(LXW_ERROR_MEMORY_MALLOC_FAILED);
    }

    void add(const std::string& name, const Table& table)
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

    lxw_format* formatFor(const CellLook& look)
    {
        auto*& format = m_formats[look];
        if (format)
            return format;
        format = workbook_add_format(m_book.get());
        if (look.numberFormat != "General")
            format_set_num_format(format, look.numberFormat.c_str());
        if (look.isRight)
            format_set_align(format, LXW_ALIGN_RIGHT);
        if (look.bold)
            format_set_bold(format);
        if (look.italic)
            format_set_italic(format);
        if (look.isHeader)
            format_set_bottom(format, LXW_BORDER_THIN);
        return format;
    }

    void writeColumn(lxw_worksheet* sheet, const Table& table, lxw_col_t index)
    {
        const auto& column = table.columns[index];
        const auto header = column.unit.empty() ? column.title : fmt::format("{} ({})", column.title, column.unit);
        check(worksheet_write_string(sheet, 0, index, cellString(header).c_str(),
                                     formatFor({.isRight = column.isNumeric, .bold = true, .isHeader = true})));
        constexpr office::Font font{11, true};
        double width = office::widthOf(header, font);
        lxw_row_t line = 0;
        for (const auto& row : table.rows) {
            ++line;
            if (index >= row.cells.size())
                continue;
            const auto& cell = row.cells[index];
            CellLook look{.isRight = column.isNumeric, .bold = row.isTotal, .italic = cell.origin != Origin::Measured};
            // A word may have a number only to sort by.
            const bool isWord = !cell.text.empty() && cell.text.find_first_of("0123456789") == std::string::npos;
            if (cell.number && std::isfinite(*cell.number) && !isWord) {
                look.numberFormat = numberFormat(*cell.number, cell.text);
                check(worksheet_write_number(sheet, line, index, *cell.number, formatFor(look)));
            } else if (!cell.text.empty()) {
                check(worksheet_write_string(sheet, line, index, cellString(cell.text).c_str(), formatFor(look)));
            }
            width = std::max(width, office::widthOf(cell.text, font));
        }
        // Excel counts widths in digits.
        worksheet_set_column(sheet, index, index, std::clamp(width / office::widthOf("0", font) + 3, 10.0, 70.0),
                             nullptr);
    }

    std::unique_ptr<lxw_workbook, decltype(&lxw_workbook_free)> m_book{nullptr, lxw_workbook_free};
    std::map<CellLook, lxw_format*> m_formats;
};

} // namespace

std::string writeXlsx(const std::vector<Sheet>& sheets)
{
    const NeutralLocale locale;
    WorkbookFile file;
    WorkbookWriter writer(file);
    // Excel keeps this name for itself.
    std::set<std::string> taken{"history"};
    for (const auto& sheet : sheets)
        writer.add(sheetName(sheet.name, taken), sheet.table);
    writer.finish();
    return readFile(file.path);
}

} // namespace npuscope
