#include "core/accelerators/tidl/state.h"
#include "core/accelerators/tidl/tool_output.h"
#include "core/readers/log_text.h"
#include "core/text/csv.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

/// The tables that TI's tools and documents give their results in.
namespace npuscope {
namespace {

constexpr const char* badTiTable = "bad-ti-table";

const CsvLayout& dataSheetLayout()
{
    static const CsvLayout layout({{{"Model Name"}, "the models' names", true},
                                   {{"FPS"}, "the frame rate"},
                                   {{"Inference time (ms)"}, "the inference time"},
                                   {{"DDR Total BW (MB/s)"}, "the DDR traffic"},
                                   {{"MPU Load (%)", "A53 Load (%)", "A72 Load (%)"}, "the CPU's load"},
                                   {{"C7x Load (%)", "C7x_0 Load (%)"}, "the C7x's load"}},
                                  {"DDR Read BW (MB/s)", "DDR Write BW (MB/s)", "DDR Read Peak*", "DDR Write Peak*",
                                   "DDR Total Peak*", "C7x_1*", "C7x_2*", "C7x_3*", "C66*", "mcu*", "VISS*", "LDC*",
                                   "BLNF*", "MSC*", "DOF*", "SDE*", "GPU*", "temp_thermal*"},
                                  {"Model Name", "DDR Read BW (MB/s)", "DDR Write BW (MB/s)", "DDR Total BW (MB/s)"});
    return layout;
}

const CsvLayout& perfSimLayout()
{
    static const CsvLayout layout(
        {{{"lyrNum"}, "the layers' numbers", true},
         {{"procCycle"}, "the layers' cycles", true},
         {{"procTime(us)"}, "the time and the clock"},
         {{"LyrType"}, "the layers' types"}},
        {"Fr",      "Fc",     "Grp",     "strd*",   "poo*",           "enableBias",       "Ni",      "No",
         "InW",     "InH",    "outW",    "outH",    "CoreLoopCycles", "LayerLevelCycles", "IOcyles", "inVol*",
         "outVol*", "wtVol*", "srcMem*", "dstMem*", "MSMCBW*",        "DDRBW*",           "dataFlow"},
        {"lyrNum", "LyrType", "procCycle", "procTime(us)"});
    return layout;
}

/// The warning that the header calls for. Throws if it lacks a required column.
std::optional<Problem> checkTiColumns(const CsvTable& table, const CsvLayout& layout, std::string_view what)
{
    auto problem = layout.findProblem(table.header(), what);
    if (problem && !layout.hasRequiredColumns(table.header()))
        throw BadInput(badTiTable, problem->cause, problem->remedy);
    return problem;
}

/// OpTIFlow's rows may have more accelerator cells than its header, so later columns are counted from the end.
Metrics dataSheetMetrics(const CsvTable& table, const CsvRow& row)
{
    const auto& header = table.header();
    const auto damaged = [&] {
        return BadInput(badTiTable, fmt::format("The figures on line {} do not fit the header.", table.lineOf(row)),
                        "Check that the file is whole, and has no thousands separators.");
    };
    const auto late = [&](const char* column) {
        const auto fromEnd = header.end() - std::ranges::find(header, column);
        if (fromEnd == 0)
            return Value::unavailable("the file does not give it");
        const auto value = row.size() < header.size() ? std::nullopt : table.number(*(row.end() - fromEnd));
        if (!value)
            throw damaged();
        return Value(*value, Origin::Entered);
    };
    const auto traffic = late("DDR Total BW (MB/s)");
    if (std::abs((late("DDR Read BW (MB/s)") + late("DDR Write BW (MB/s)") - traffic).orZero()) > 2)
        throw damaged();
    Metrics metrics;
    metrics.set(metric::systemDdrBandwidth, traffic);
    metrics.set(metric::fps, late("FPS"));
    metrics.set(metric::wallTimeMean, late("Inference time (ms)"));
    for (const auto& [column, name] : {std::pair{"MPU Load (%)", metric::cpuLoad}, {"C7x Load (%)", metric::c7xLoad}}) {
        if (table.has(column))
            metrics.set(name, {table.required(row, column, badTiTable), Origin::Entered});
    }
    return metrics;
}

std::optional<Layer> tracerTableRow(std::string_view line)
{
    const auto cells = split(line, '|');
    const auto parts = words(cells.size() == 3 ? cells[1] : "");
    if (parts.size() != 5)
        return std::nullopt;
    const auto latency = parseNumber(parts[1]);
    const auto interval = parseNumber(parts[2]);
    const auto frames = parseNumber(parts[4]);
    if (!latency || !interval || !frames)
        return std::nullopt;
    Layer element{.name = printable(parts[0])};
    element.metrics.set(metric::latency, Value::measured(*latency));
    element.metrics.set(metric::interval, Value::measured(*interval));
    // The table's own rate is cut to a whole number.
    element.metrics.set(metric::fps, 1000 / Value::measured(*interval));
    element.metrics.set(metric::frames, Value::measured(*frames));
    return element;
}

} // namespace

bool looksLikeTiDataSheet(std::string_view text)
{
    return dataSheetLayout().isFoundIn(text);
}

std::vector<RunEvents> importTiDataSheet(std::string_view text)
{
    const CsvTable table(text, dataSheetLayout());
    const auto warning = checkTiColumns(table, dataSheetLayout(), "The data sheet");
    if (std::ranges::count(table.rows(), table.header()) == std::ssize(table.rows()))
        throw BadInput(badTiTable, "The data sheet has a header but no rows.", "Check that the file is whole.");
    std::vector<RunEvents> runs;
    runs.reserve(table.rows().size());
    for (const auto& row : table.rows()) {
        if (row == table.header())
            continue;
        runs.push_back({runHeader(printable(table.text(row, "Model Name")), RunSource::Report, "TI data sheet"),
                        Event("accelerator"), givenEvent(dataSheetMetrics(table, row)), endEvent()});
        if (warning)
            runs.back().insert(runs.back().end() - 1, noteEvent(*warning));
    }
    std::vector<Problem> notes;
    if (wholeLines(text, {""}, notes).size() == table.lineOf(table.rows().back()) - 1)
        runs.back().insert(runs.back().end() - 1,
                           noteEvent({"log-cut-off",
                                      fmt::format("Line {} has no line end, so its last figure may have lost digits.",
                                                  table.lineOf(table.rows().back())),
                                      "Check it against the original."}));
    return runs;
}

bool looksLikeTracerTable(std::string_view text)
{
    return contains(text, "|element ") && contains(text, " out-fps ");
}

void foldTracerTable(Run& run, std::string_view text)
{
    // The script draws the table again and again, each time with the means so far.
    const auto start = text.rfind("|element ");
    if (start == std::string_view::npos)
        return;
    auto number = static_cast<std::size_t>(std::ranges::count(text.substr(0, start), '\n'));
    bool isClosed = false;
    for (const auto line : lines(text.substr(start))) {
        ++number;
        if (auto element = tracerTableRow(line))
            run.givenLayers.push_back(std::move(*element));
        else if (line.starts_with('|') && !contains(line, "out-fps"))
            noteDamagedLine(run.notes, number);
        isClosed |= contains(line, "+--") && !run.givenLayers.empty();
    }
    if (run.givenLayers.empty())
        throw BadInput(badTiTable, fmt::format("The table of elements ends at line {} without a row.", number),
                       "Give the tracer log itself.");
    if (!isClosed)
        run.problems.push_back({"log-cut-off", fmt::format("The table of elements is cut off at line {}.", number),
                                "Give the tracer log itself."});
}

bool looksLikePerfSim(std::string_view text)
{
    return perfSimLayout().isFoundIn(text);
}

void foldPerfSim(Run& run, std::string_view text)
{
    const CsvTable table(text, perfSimLayout());
    if (auto warning = checkTiColumns(table, perfSimLayout(), "TI's estimate"))
        run.notes.push_back(std::move(*warning));
    double cycles = 0;
    double microseconds = 0;
    bool isWhole = false;
    for (const auto& row : table.rows()) {
        // Totals and other tables follow the layers.
        if (contains(joined(row, ""), "Network summary")) {
            isWhole = true;
            break;
        }
        if (!parseCount(table.text(row, "lyrNum")))
            continue;
        if (row.size() < table.header().size())
            throw BadInput(badTiTable, fmt::format("Line {} is cut off.", table.lineOf(row)), "Give the whole file.");
        const std::string type(table.text(row, "LyrType"));
        auto& layer = run.givenLayers.emplace_back(Layer{
            .name = fmt::format("{} {}", type.empty() ? "Layer" : type, table.text(row, "lyrNum")), .type = type});
        layer.metrics.set(metric::opCycles, {table.required(row, "procCycle", badTiTable), Origin::Estimated});
        cycles += layer.metrics[metric::opCycles].orZero();
        if (table.has("procTime(us)"))
            microseconds += table.required(row, "procTime(us)", badTiTable);
    }
    if (!isWhole || cycles <= 0)
        throw BadInput(
            badTiTable,
            fmt::format("TI's estimate ends at line {} without its layers and their summary.", lines(text).size()),
            "Give the whole file.");
    run.runtime.name = "TI's compiler";
    claimTidlState(run);
    // The summary's cycles have few digits, so its time says whether the rows are all there.
    const auto fromTime = after(text, "total Network time (us)").value_or("");
    const double stated = numberAfter(fromTime.substr(0, fromTime.find('\n')), "=").value_or(microseconds);
    const bool differs = microseconds > 0 && std::abs(stated / microseconds - 1) > 0.001;
    run.given.set(metric::npuTotalCycles, {differs ? cycles * stated / microseconds : cycles, Origin::Estimated});
    if (microseconds > 0)
        run.given.set(metric::npuClock, Value::assumedClock(std::round(cycles / microseconds) * 1e6));
}

} // namespace npuscope
