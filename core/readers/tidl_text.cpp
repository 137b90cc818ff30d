#include "core/readers/tidl_text.h"

#include "core/text/csv.h"
#include "core/text/input_text.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope {
namespace {

constexpr std::string_view onnxOffloadMarker = "Final number of subgraphs created are :";
constexpr std::string_view tfliteOffloadMarker = "Number of subgraphs:";
constexpr std::string_view sumMarker = "Sum of Layer Cycles";

/// The unsigned decimal numbers in `text`, in order.
std::vector<double> numbersIn(std::string_view text)
{
    std::vector<double> numbers;
    for (auto start = text.find_first_of("0123456789"); start != std::string_view::npos;) {
        const auto end = text.find_first_not_of("0123456789.", start);
        numbers.push_back(parseNumber(text.substr(start, end - start)).value_or(0));
        start = text.find_first_of("0123456789", end);
    }
    return numbers;
}

/// Every figure is whole, so "201.247" has a spreadsheet's thousands separator.
std::optional<double> wholeNumberIn(std::string_view cell)
{
    std::optional<double> whole;
    for (const char mark : {'.', ','}) {
        if (const auto number = parseSpreadsheetNumber(cell, mark); number && *number == std::round(*number))
            whole = std::max(*number, whole.value_or(*number));
    }
    return whole;
}

std::string_view lastWordOf(std::string_view cell)
{
    return cell.substr(cell.find_last_of(" \t:]") + 1);
}

class TableLayout {
public:
    static std::optional<TableLayout> ofHeader(std::string_view line)
    {
        if (!contains(line, "Layer Cycles"))
            return std::nullopt;
        for (const char separator : {',', ';', '\t'}) {
            const auto cells = splitCsvLine(line, separator);
            const auto first = std::ranges::find(cells, "Layer", lastWordOf);
            if (first != cells.end() && std::find(first, cells.end(), "Layer Cycles") != cells.end())
                return TableLayout(separator, {first, cells.end()});
        }
        return std::nullopt;
    }

    std::optional<TidlRow> read(std::string_view line) const
    {
        const auto cells = splitCsvLine(line, m_separator);
        if (cells.size() < m_names.size())
            return std::nullopt;
        // Counted from the end, since a time stamp in front may hold a comma.
        const auto first = cells.size() - m_names.size();
        const auto cell = [&](std::string_view name) {
            const auto column = static_cast<std::size_t>(std::ranges::find(m_names, name) - m_names.begin());
            return column < m_names.size() ? wholeNumberIn(cells[first + column]) : std::nullopt;
        };
        constexpr double mostLayers = 1U << 20U;
        const auto layer = wholeNumberIn(lastWordOf(cells[first]));
        const auto cycles = cell("Layer Cycles");
        if (!layer || *layer < 0 || *layer > mostLayers || !cycles || *cycles < 0)
            return std::nullopt;
        const auto read = cell("DDRBWReadInBytes");
        const auto written = cell("DDRBWWriteInBytes");
        return TidlRow{static_cast<int>(*layer), *cycles, cell("kernelOnlyCycles"),
                       read && written ? std::optional(*read + *written) : std::nullopt};
    }

    bool startsLikeRow(std::string_view line) const
    {
        const auto cells = splitCsvLine(line, m_separator);
        const auto isFigure = [](std::string_view cell) { return wholeNumberIn(cell).has_value(); };
        return cells.size() > 2
            && std::ranges::count_if(std::array<std::string_view, 3>{lastWordOf(cells[0]), cells[1], cells[2]},
                                     isFigure)
            >= 2;
    }

private:
    TableLayout(char separator, CsvRow names)
        : m_separator(separator)
        , m_names(std::move(names))
    {
    }

    char m_separator;
    CsvRow m_names;
};

bool isComplaint(std::string_view line)
{
    // A healthy start announces its log zones, and a healthy exit lists the objects that are left.
    if (contains(line, "VX_ZONE_ERROR:Enabled") || contains(line, "ObjectDeInit") || contains(line, "Globally Enabled"))
        return false;
    return std::ranges::any_of(std::array{"VX_ZONE_ERROR", "Entire model will run on ARM",
                                          "artifacts_folder not a directory", "Unable to open network file",
                                          "MEM: ERROR", "APP_LOG: ERROR", "TIDL_RT_OVX: ERROR"},
                               [&](const char* marker) { return contains(line, marker); });
}

void readMessage(std::string_view line, TidlText& into)
{
    constexpr std::size_t mostComplaints = 20;
    auto offload = after(line, onnxOffloadMarker);
    if (!offload && contains(line, "nodes delegated out of"))
        offload = after(line, tfliteOffloadMarker);
    if (const auto counts = numbersIn(offload.value_or("")); counts.size() >= 3) {
        const auto count = [&](std::size_t index) { return static_cast<int>(std::min(counts[index], 1e9)); };
        into.offloads.push_back({count(0), count(1), count(2)});
    }
    if (const auto times = numbersIn(after(line, "Sub Graph Stats").value_or(""));
        times.size() == 3 && !into.tables.empty()) {
        into.tables.back().copyInMicroseconds = times[0];
        into.tables.back().processMicroseconds = times[1];
    }
    if (into.complaints.size() < mostComplaints && isComplaint(line))
        into.complaints.push_back(printable(trimmed(line).substr(0, 300)));
}

} // namespace

bool looksLikeTidlText(std::string_view text)
{
    return (contains(text, "Layer Cycles") && (contains(text, "kernelOnlyCycles") || contains(text, sumMarker)))
        || contains(text, onnxOffloadMarker) || contains(text, "VX_ZONE_ERROR");
}

void readTidlText(std::string_view text, TidlText& into)
{
    std::optional<TableLayout> layout;
    std::size_t number = 0;
    for (const auto line : lines(text)) {
        ++number;
        if (auto header = TableLayout::ofHeader(line)) {
            layout = std::move(header);
            into.tables.emplace_back();
        } else if (const auto sum = numbersIn(after(line, sumMarker).value_or("")); layout && !sum.empty()) {
            into.tables.back().sumOfCycles = sum[0];
            layout.reset();
        } else if (const auto row = layout ? layout->read(line) : std::nullopt) {
            into.tables.back().rows.push_back(*row);
            checkSampleCount(into.tables.size());
        } else if (layout && layout->startsLikeRow(line)) {
            into.damagedLines.push_back(number);
        } else {
            readMessage(line, into);
        }
    }
}

} // namespace npuscope
