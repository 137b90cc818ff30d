#include "core/accelerators/tidl/runtime_text.h"

#include "core/text/csv.h"
#include "core/text/input_text.h"
#include "core/text/scan.h"
#include "core/text/strings.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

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

/// wholeNumberIn(), with a short cut for digits after spaces. NaN stands for nothing, because an optional would
/// pass through memory, which takes a quarter of the time for a large log.
[[gnu::always_inline]] inline double figureIn(std::string_view cell)
{
    auto rest = cell;
    while (scan::take(rest, "        ")) { }
    scan::take(rest, "    ");
    scan::take(rest, "  ");
    scan::take(rest, " ");
    if (std::uint64_t digits = 0; scan::takeNumber(rest, digits) && rest.empty())
        return static_cast<double>(static_cast<std::int64_t>(digits));
    return wholeNumberIn(cell).value_or(NAN);
}

std::string_view lastWordOf(std::string_view cell)
{
    auto start = cell.size();
    while (start > 0 && cell[start - 1] != ' ' && cell[start - 1] != '\t' && cell[start - 1] != ':'
           && cell[start - 1] != ']')
        --start;
    return cell.substr(start);
}

bool endsInDigit(std::string_view cell)
{
    return !cell.empty() && scan::isDigit(cell.back());
}

/// The cells that splitCsvLine() gives for a line without quotes, but with their padding, and without a copy. The
/// runtime pads its columns, so the places of one row's separators mostly serve for the next.
class PlainCells {
public:
    /// False for a line with quotes. The line must outlive the use of its cells.
    bool split(std::string_view line, char separator)
    {
        m_line = line;
        if (!fitsPattern(separator)) {
            if (contains(line, "\""))
                return false;
            m_pattern = line;
            m_starts.assign(1, 0);
            for (auto end = line.find(separator); end != std::string_view::npos; end = line.find(separator, end + 1))
                m_starts.push_back(end + 1);
            m_starts.push_back(line.size() + 1);
        }
        for (m_count = m_starts.size() - 1; m_count > 0 && isBlank((*this)[m_count - 1]);)
            --m_count;
        return true;
    }

    std::size_t size() const { return m_count; }
    std::string_view operator[](std::size_t index) const
    {
        return {m_line.data() + m_starts[index], m_starts[index + 1] - m_starts[index] - 1};
    }

private:
    static bool isBlank(std::string_view cell) { return cell.empty() || (!endsInDigit(cell) && trimmed(cell).empty()); }

    /// The loop has no branch, so that the compiler takes many characters at a time.
    bool fitsPattern(char separator) const
    {
        if (m_starts.empty() || m_line.size() != m_pattern.size())
            return false;
        const std::string_view pattern = m_pattern;
        unsigned char misfits = 0;
        for (std::size_t index = 0; index < pattern.size(); ++index) {
            misfits |= static_cast<unsigned char>((m_line[index] == separator) != (pattern[index] == separator));
            misfits |= static_cast<unsigned char>(m_line[index] == '"');
        }
        return misfits == 0;
    }

    std::string_view m_line;
    std::string m_pattern;
    /// The offset at which each cell starts, and one more for the end of the last.
    std::vector<std::size_t> m_starts;
    std::size_t m_count = 0;
};

const CsvLayout& cycleColumns()
{
    static const CsvLayout layout({{{"Layer"}, "the layers' indexes", true},
                                   {{"Layer Cycles"}, "the layers' cycles", true},
                                   {{"kernelOnlyCycles"}, "the kernel cycles"},
                                   {{"DDRBWReadInBytes"}, "the bytes read from DDR"},
                                   {{"DDRBWWriteInBytes"}, "the bytes written to DDR"}},
                                  {"coreLoopCycles", "LayerSetupCycles", "dmaPipeupCycles", "dmaPipeDownCycles",
                                   "PrefetchCycles", "copyKerCoeffCycles", "LayerDeinitCycles", "LastBlockCycles",
                                   "paddingTrigger", "paddingWait", "LayerWithoutPad", "LayerHandleCopy",
                                   "BackupCycles", "RestoreCycles", "Multic7xContextCopyCycles"},
                                  {"Layer", "Layer Cycles", "kernelOnlyCycles", "coreLoopCycles"});
    return layout;
}

/// No header has a colon or a bracket, and nearly all that stands before one ends in either.
std::string_view withoutLogPrefix(std::string_view line)
{
    const auto start = line.substr(0, line.find("Layer,"));
    return line.substr(start.size() == line.size() ? 0 : start.find_last_of(":]") + 1);
}

struct CycleHeader {
    char separator = ',';
    CsvRow names;
};

std::optional<CycleHeader> cycleHeaderIn(std::string_view line)
{
    for (const char separator : {',', ';', '\t'}) {
        auto cells = splitCsvLine(line, separator);
        // Whatever stands before the runtime's first column is no part of the table.
        const auto first = std::ranges::find(cells, "Layer", lastWordOf);
        if (first != cells.end()
            && std::none_of(cells.begin(), first, [](const auto& cell) { return cycleColumns().knows(cell); })) {
            *first = "Layer";
            cells.erase(cells.begin(), first);
        }
        if (cycleColumns().isHeader(cells))
            return CycleHeader{separator, cycleColumns().respelled(std::move(cells))};
    }
    return std::nullopt;
}

class TableLayout {
public:
    static std::optional<TableLayout> of(const std::optional<CycleHeader>& header)
    {
        if (!header || !cycleColumns().hasRequiredColumns(header->names))
            return std::nullopt;
        return TableLayout(header->separator, header->names);
    }

    /// False for a line that is no row.
    bool read(std::string_view line, TidlTable& into)
    {
        if (m_cells.split(line, m_separator))
            return addRow(m_cells, into);
        return addRow(splitCsvLine(line, m_separator), into);
    }

    bool startsLikeRow(std::string_view line) const
    {
        const auto cells = splitCsvLine(line, m_separator);
        const auto isFigure = [](std::string_view cell) { return wholeNumberIn(cell).has_value(); };
        return cells.size() > 2 && !isTotalRow(cells)
            && std::ranges::count_if(std::array<std::string_view, 3>{lastWordOf(cells[0]), cells[1], cells[2]},
                                     isFigure)
            >= 2;
    }

private:
    TableLayout(char separator, const CsvRow& names)
        : m_separator(separator)
        , m_columns(names.size())
        , m_layer(columnOf(names, "Layer"))
        , m_cycles(columnOf(names, "Layer Cycles"))
        , m_kernelCycles(columnOf(names, "kernelOnlyCycles"))
        , m_read(columnOf(names, "DDRBWReadInBytes"))
        , m_written(columnOf(names, "DDRBWWriteInBytes"))
    {
    }

    template <typename Cells>
    bool addRow(const Cells& cells, TidlTable& into) const
    {
        if (cells.size() < m_columns)
            return false;
        // Counted from the end, since a time stamp in front may hold a comma.
        const auto first = cells.size() - m_columns;
        const auto cell = [&](std::size_t column) {
            return column < m_columns ? figureIn(cells[first + column]) : double{NAN};
        };
        constexpr double mostLayers = 1U << 20U;
        const std::string_view layerCell = cells[first + m_layer];
        const double layer = figureIn(lastWordOf(endsInDigit(layerCell) ? layerCell : trimmed(layerCell)));
        const double cycles = cell(m_cycles);
        if (const bool isRow = layer >= 0 && layer <= mostLayers && cycles >= 0; !isRow)
            return false;
        auto& row = into.rows.emplace_back();
        row.layer = static_cast<int>(layer);
        row.cycles = cycles;
        if (const double kernelCycles = cell(m_kernelCycles); !std::isnan(kernelCycles))
            row.kernelCycles = kernelCycles;
        if (const double ddrBytes = cell(m_read) + cell(m_written); !std::isnan(ddrBytes))
            row.ddrBytes = ddrBytes;
        return true;
    }

    /// The index of the column with that name; one past the last column if there is none.
    static std::size_t columnOf(const CsvRow& names, std::string_view name)
    {
        return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
    }

    char m_separator;
    std::size_t m_columns;
    std::size_t m_layer;
    std::size_t m_cycles;
    std::size_t m_kernelCycles;
    std::size_t m_read;
    std::size_t m_written;
    PlainCells m_cells;
};

bool isComplaint(std::string_view line)
{
    // A healthy start announces its log zones, and a healthy exit lists the objects that are left.
    if (contains(line, "VX_ZONE_ERROR:Enabled") || contains(line, "ObjectDeInit") || contains(line, "Globally Enabled"))
        return false;
    return std::ranges::any_of(std::array{"VX_ZONE_ERROR", "Entire model will run on ARM",
                                          "artifacts_folder not a directory", "Unable to open network file",
                                          "Unable to open IO config file", "MEM: ERROR", "APP_LOG: ERROR",
                                          "TIDL_RT_OVX: ERROR"},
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
    if (const auto cycles = after(line, "Network Cycles"))
        into.networkCycles = parseNumber(*cycles);
    if (into.complaints.size() < mostComplaints && isComplaint(line))
        into.complaints.push_back(printable(trimmed(line).substr(0, 300)));
}

class TableReader {
public:
    explicit TableReader(TidlText& into)
        : m_into(into)
        , m_header(into.openHeader)
        , m_layout(TableLayout::of(cycleHeaderIn(m_header)))
    {
    }

    void read(std::string_view line)
    {
        ++m_into.lines;
        if (line.find("Layer Cycles") != std::string_view::npos && (opensTable(line) || closesTable(line)))
            return;
        const bool isInTable = m_layout && !m_into.openHeader.empty();
        if (isInTable && m_layout->read(line, m_into.tables.back()))
            return;
        if (mayBeRespelledHeader(line) && opensTable(line))
            return;
        if (!isInTable || !m_layout->startsLikeRow(line))
            readMessage(line, m_into);
        else if (m_into.firstDamagedLine == 0)
            m_into.firstDamagedLine = m_into.lines;
    }

private:
    static bool mayBeRespelledHeader(std::string_view line)
    {
        return contains(line, "ycles") || contains(line, "YCLES");
    }

    bool opensTable(std::string_view wholeLine)
    {
        const auto line = withoutLogPrefix(wholeLine);
        if (line != m_header) {
            // A closing sum has no separator, and is not worth splitting.
            const auto header =
                line.find_first_of(",;\t") == std::string_view::npos ? std::nullopt : cycleHeaderIn(line);
            if (header && m_into.tables.empty())
                m_into.columnProblem = cycleColumns().findProblem(header->names, "The table of layer cycles");
            auto layout = TableLayout::of(header);
            if (!layout)
                return false;
            m_layout = std::move(layout);
            m_header = line;
        }
        m_into.openHeader = line;
        auto& tables = m_into.tables;
        std::size_t expectedRows = 0;
        if (!tables.empty()) {
            tables.back().rows.shrink_to_fit();
            expectedRows = tables.back().rows.size();
        }
        tables.emplace_back().rows.reserve(expectedRows);
        tables.back().networkCycles = std::exchange(m_into.networkCycles, std::nullopt);
        checkSampleCount(tables.size());
        return true;
    }

    bool closesTable(std::string_view line)
    {
        const auto sum = numbersIn(after(line, sumMarker).value_or(""));
        if (sum.empty() || m_into.openHeader.empty())
            return false;
        m_into.tables.back().sumOfCycles = sum[0];
        m_into.openHeader.clear();
        return true;
    }

    TidlText& m_into;
    /// The latest header and its layout, which the next table most likely has too.
    std::string m_header;
    std::optional<TableLayout> m_layout;
};

} // namespace

bool startsWithCycleTable(std::string_view text)
{
    // This is asked of every piece of a large log, so it looks no further than a title and a header reach.
    const auto start = text.substr(0, 2048);
    if (!contains(start, "ycles") && !contains(start, "YCLES"))
        return false;
    // TI's estimates and other tools' tables have columns for layers and cycles too.
    auto lower = lowered(start);
    std::erase_if(lower, [](char character) { return character == ' ' || character == '_' || character == '-'; });
    return (contains(lower, "kernelonlycycles") || contains(lower, "layersetupcycles"))
        && cycleColumns().isFoundIn(start);
}

bool looksLikeTidlText(std::string_view text)
{
    return (contains(text, "Layer Cycles") && (contains(text, "kernelOnlyCycles") || contains(text, sumMarker)))
        || contains(text, onnxOffloadMarker) || contains(text, "VX_ZONE_ERROR") || startsWithCycleTable(text);
}

void readTidlText(std::string_view text, TidlText& into)
{
    into.lines = 0;
    into.openHeader.clear();
    continueTidlText(text, into);
}

void continueTidlText(std::string_view text, TidlText& into)
{
    TableReader reader(into);
    while (!text.empty())
        reader.read(scan::takeLine(text));
}

} // namespace npuscope
