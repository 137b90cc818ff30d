#include "core/writers/office/excel_text.h"

#include "core/text/strings.h"
#include "core/writers/office/lettering.h"

#include <QString>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::office {
namespace {

constexpr std::size_t longestSheetName = 31;

std::string withoutForbiddenMarks(std::string_view wanted)
{
    constexpr std::string_view forbidden = "[]:*?/\\'";
    auto name = legible(wanted, longestSheetName);
    std::ranges::replace_if(
        name, [&](char mark) { return forbidden.find(mark) != std::string_view::npos; }, ' ');
    return std::string(trimmed(name));
}

/// `base` is shortened until both fit. Excel counts UTF-16 units, of which a character may take two.
std::string sheetNameWithSuffix(const std::string& base, const std::string& suffix)
{
    for (auto length = longestSheetName;; --length) {
        auto name = legible(base, length) + suffix;
        if (static_cast<std::size_t>(QString::fromStdString(name).size()) <= longestSheetName)
            return name;
    }
}

/// A number as a table prints it: "+1,018.1 kB" has the value 1018.1, one decimal and the unit " kB".
struct PrintedNumber {
    /// Without its sign.
    std::optional<double> value;
    std::size_t decimals = 0;
    std::string unit;
};

PrintedNumber printedNumberIn(std::string_view text)
{
    const auto start = std::min(text.find_first_of("0123456789"), text.size());
    const auto end = std::min(text.find_first_not_of("0123456789,.", start), text.size());
    std::string digits(text.substr(start, end - start));
    std::erase(digits, ',');
    auto unit = legible(text.substr(end), 40);
    // The unit stands in quotes in a format, where these two would end or escape the text.
    std::erase_if(unit, [](char mark) { return mark == '"' || mark == '\\'; });
    return {parseNumber(digits), after(digits, ".").value_or("").size(), std::move(unit)};
}

/// How often `number` was divided by 1000 for print: 0 for bytes, 1 for kB, up to 3. Nothing if it is another number.
std::optional<std::size_t> thousandsDroppedFrom(double number, const PrintedNumber& printed)
{
    constexpr std::size_t mostDecimals = 15;
    if (!printed.value || printed.decimals > mostDecimals)
        return std::nullopt;
    const double roundingError = 0.51 * std::pow(0.1, printed.decimals);
    for (std::size_t thousands = 0; thousands <= 3; ++thousands) {
        if (std::abs(std::abs(number) / std::pow(1000, thousands) - *printed.value) <= roundingError)
            return thousands;
    }
    return std::nullopt;
}

} // namespace

std::string SheetNames::add(std::string_view wanted)
{
    auto base = withoutForbiddenMarks(wanted);
    if (base.empty())
        base = "Sheet";
    for (int number = 1;; ++number) {
        auto name = sheetNameWithSuffix(base, number == 1 ? "" : fmt::format(" ({})", number));
        if (m_taken.insert(lowered(name)).second)
            return name;
    }
}

std::string cellString(std::string_view text)
{
    // A cell holds 32,767 UTF-16 units, and a character may take two.
    auto result = legible(text, 16000);
    // Excel reads "_x0041_" as "A", unless the first underscore is itself written in that way, as "_x005F_".
    for (auto at = result.find("_x"); at != std::string::npos; at = result.find("_x", at + 1)) {
        if (at + 6 < result.size() && result[at + 6] == '_' && parseCount(result.substr(at + 2, 4), 16)) {
            result.insert(at + 1, "x005F_");
            at += 6;
        }
    }
    return result;
}

std::string numberFormat(double number, std::string_view text)
{
    const auto printed = printedNumberIn(text);
    const auto thousands = thousandsDroppedFrom(number, printed);
    if (!thousands)
        return "General";
    std::string format = "#,##0";
    if (printed.decimals > 0)
        format += '.' + std::string(printed.decimals, '0');
    // Each comma after the digits makes Excel divide by 1000.
    format.append(*thousands, ',');
    if (!printed.unit.empty())
        format += '"' + printed.unit + '"';
    return text.starts_with('+') ? fmt::format("+{0};-{0}", format) : format;
}

} // namespace npuscope::office
