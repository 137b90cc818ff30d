#include "core/text/csv_layout.h"

#include "core/run/finding_ids.h"
#include "core/text/csv.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace npuscope {
namespace {

/// "Op Cycles", "op_cycles" and "[OP CYCLES]" have one key. Zero bytes stay, since they show that this is no text.
std::string columnKey(std::string_view name)
{
    auto key = lowered(name);
    std::erase_if(key, [](char character) {
        return (character < 'a' || character > 'z') && !scan::isDigit(character) && character != '%'
            && character != '\0';
    });
    return key;
}

/// The first few, as in "a, b and 3 more".
std::string briefList(std::vector<std::string> items)
{
    constexpr std::size_t mostListed = 6;
    if (items.size() <= mostListed)
        return joined(items, ", ");
    const auto more = items.size() - mostListed;
    items.resize(mostListed);
    return fmt::format("{} and {} more", joined(items, ", "), more);
}

bool isLabelOfTotal(std::string_view cell)
{
    constexpr std::array labels{"total", "totals", "subtotal", "grandtotal", "sum", "average", "avg", "mean"};
    const auto key = columnKey(cell);
    return lowered(cell).starts_with("total ")
        || std::ranges::any_of(labels, [&](const char* label) { return key == label; });
}

bool isFigureOrBlank(std::string_view cell)
{
    const auto key = columnKey(cell);
    return key.empty() || key == "nan" || key == "na" || parseSpreadsheetNumber(cell, '.')
        || parseSpreadsheetNumber(cell, ',');
}

} // namespace

CsvLayout::CsvLayout(std::vector<CsvColumn> used, const std::vector<std::string>& unused,
                     const std::vector<std::string>& signs)
    : m_used(std::move(used))
{
    for (const auto& column : m_used) {
        for (const auto& name : column.names)
            m_names[columnKey(name)] = column.names.front();
    }
    for (const auto& name : unused) {
        if (name.ends_with('*'))
            m_unusedStarts.push_back(columnKey(name));
        else
            m_names[columnKey(name)] = name;
    }
    std::ranges::transform(signs, std::back_inserter(m_signKeys), columnKey);
}

bool CsvLayout::isHeader(const CsvRow& cells) const
{
    std::string firstSign;
    for (const auto& cell : cells) {
        auto key = columnKey(cell);
        if (key == firstSign || std::ranges::count(m_signKeys, key) == 0)
            continue;
        if (!firstSign.empty())
            return true;
        firstSign = std::move(key);
    }
    return false;
}

char CsvLayout::separatorOf(std::string_view line) const
{
    for (const char separator : {',', ';', '\t'}) {
        if (line.find(separator) != std::string_view::npos && isHeader(splitCsvLine(line, separator)))
            return separator;
    }
    return 0;
}

bool CsvLayout::isFoundIn(std::string_view text) const
{
    return std::ranges::any_of(lines(text.substr(0, 16384)),
                               [&](std::string_view line) { return separatorOf(line) != 0; });
}

CsvRow CsvLayout::respelled(CsvRow header) const
{
    for (auto& cell : header) {
        if (const auto known = m_names.find(columnKey(cell)); known != m_names.end())
            cell = known->second;
    }
    return header;
}

bool CsvLayout::knows(std::string_view name) const
{
    const auto key = columnKey(name);
    return m_names.contains(key)
        || std::ranges::any_of(m_unusedStarts, [&](const std::string& start) { return key.starts_with(start); });
}

bool CsvLayout::hasRequiredColumns(const CsvRow& header) const
{
    return std::ranges::all_of(m_used, [&](const CsvColumn& column) {
        return !column.isRequired || std::ranges::count(header, column.names.front()) > 0;
    });
}

std::optional<Problem> CsvLayout::findProblem(const CsvRow& header, std::string_view what) const
{
    const bool isUsable = hasRequiredColumns(header);
    std::vector<std::string> missing;
    for (const auto& [names, gives, isRequired] : m_used) {
        if ((isUsable || isRequired) && std::ranges::count(header, names.front()) == 0)
            missing.push_back(fmt::format("{} (\"{}\")", gives, names.front()));
    }
    std::vector<std::string> unknown;
    for (const auto& cell : header) {
        if (!cell.empty() && !knows(cell))
            unknown.push_back(fmt::format("\"{}\"", printable(cell.substr(0, 60))));
    }
    if (missing.empty() || (isUsable && unknown.empty()))
        return std::nullopt;
    auto cause = fmt::format("{} has no column for {}{}.", what, briefList(missing),
                             isUsable ? ", so the result lacks that" : "");
    if (!unknown.empty())
        cause += fmt::format(" Not understood: {}.", briefList(unknown));
    return Problem{finding::columnUnknown, cause, "Give the columns the names that the tool wrote."};
}

bool isTotalRow(const CsvRow& row)
{
    std::size_t labels = 0;
    bool areAllTotal = true;
    for (const auto& cell : row) {
        if (isFigureOrBlank(cell))
            continue;
        if (!isLabelOfTotal(cell))
            return false;
        ++labels;
        areAllTotal = areAllTotal && lowered(cell).starts_with("total");
    }
    // An operator may be a SUM or a MEAN, but its row has a name as well.
    return labels == 1 || (labels > 1 && areAllTotal);
}

} // namespace npuscope
