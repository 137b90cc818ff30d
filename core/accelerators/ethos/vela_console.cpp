#include "core/accelerators/ethos/state.h"
#include "core/accelerators/ethos/tool_output.h"
#include "core/accelerators/ethos/vela_columns.h"
#include "core/accelerators/ethos/vela_system.h"
#include "core/readers/log_text.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

/// An estimate from Vela's console output or its per-layer file, where the summary CSV is not at hand.
namespace npuscope {
namespace {

constexpr std::string_view summaryTitle = "Network summary for ";
constexpr std::string_view tableTitle = "Performance for NPU ";

/// The console's name for each memory, and the summary's.
const std::vector<std::pair<std::string, std::string>> consoleMemories{
    {"SRAM", "sram"}, {"DRAM", "dram"}, {"On-chip Flash", "on_chip_flash"}, {"Off-chip Flash", "off_chip_flash"}};

/// Every version has two types, Regor's target, twelve figures and the name; 3.5 puts brackets around some.
void readConsoleRow(std::string_view line, VelaRows& table)
{
    constexpr std::size_t figureCount = 12;
    const auto parts = words(line);
    if (parts.size() < 2 + figureCount)
        return;
    const bool hasTarget = parts[2] == "NPU" || parts[2] == "CPU";
    std::vector<double> figures;
    auto part = parts.begin() + (hasTarget ? 3 : 2);
    for (; part != parts.end() && figures.size() < figureCount; ++part) {
        std::string word(*part);
        std::erase_if(word, [](char character) { return contains("()[]%/", {&character, 1}); });
        // Only a percentage of zero is "nan", which Vela elsewhere prints as 100.
        if (const auto number = lowered(word) == "nan" ? 100.0 : parseNumber(word))
            figures.push_back(*number);
        else if (!word.empty())
            return;
    }
    if (figures.size() < figureCount)
        return;
    const auto name =
        part == parts.end() ? "" : trimmed(line.substr(static_cast<std::size_t>(part->data() - line.data())));
    table.core = hasTarget ? "Regor" : "Python";
    table.rows.push_back({std::string(parts[0]), std::string(parts[1]), std::string(name), parts[2] == "CPU",
                          figures[2], figures[5], figures[6], figures[9], figures[7], figures[8], figures[3]});
}

/// A figure counts only with its unit after it, which shows that it is whole.
void readConsoleFigure(std::string_view line, std::size_t number, VelaSummary& summary, Run& run)
{
    const auto take = [&](const std::string& label, const char* printedUnit, std::string_view name, const char* unit,
                          double scale) {
        if (!contains(line, label))
            return;
        if (const auto value = numberAfter(line, label); value && contains(line, printedUnit))
            summary.metrics.set({std::string(name), unit, {*value * scale, Origin::Estimated}});
        else
            noteDamagedLine(run.notes, number);
    };
    take("Total cycles", " cycles/", metric::totalCycles, "cycles", 1);
    take("NPU cycles ", " cycles/", metric::npuCycles, "cycles", 1);
    take("Neural network macs", " MACs/", metric::nnMacs, "operations", 1);
    for (const auto& [label, area] : consoleMemories) {
        if (!contains(line, label))
            continue;
        if (const auto peak = numberAfter(line, "Design peak " + label + " bandwidth"); peak && contains(line, " GB/s"))
            summary.peakGigabytesPerSecond[area] = *peak;
        take("Total " + label + " used", " KiB", area + "_memory_used", "bytes", 1024);
        // Access cycles are printed even for a flash that the system lacks.
        const bool isFlash = area.ends_with("flash");
        if (!isFlash || summary.metrics[area + "_memory_used"])
            take(label + " Access cycles", " cycles/", area + "_access_cycles", "cycles", 1);
        if (isFlash && !contains(line, "per input"))
            take("Total   " + label + " bandwidth", " MB/batch", area + "_total_bytes", "bytes",
                 std::pow(kilobyteOf(summary).value_or(1024), 2));
    }
    take("NPU operators =", "%)", metric::npuOperators, "count", 1);
    take("CPU operators =", "%)", metric::cpuOperators, "count", 1);
    if (const auto mode = after(line, "Memory mode"))
        summary.memoryMode = trimmed(*mode);
    take("NPU Encoded Weights Size", " KiB", "total_npu_encoded_weights", "bytes", 1024);
    if (const auto clock = numberAfter(line, "Accelerator clock"); clock && contains(line, " MHz"))
        summary.metrics.set(metric::npuClock, Value::assumedClock(*clock * 1e6));
    if (const auto name = after(line, "Accelerator configuration")) {
        summary.accelerator = lowered(trimmed(*name));
        std::ranges::replace(summary.accelerator, '_', '-');
    }
}

void keepEstimate(Run& run, VelaSummary summary, VelaRows table)
{
    if (!summary.metrics[metric::totalCycles] && table.isWhole())
        summary.metrics.set(metric::totalCycles, {table.sum(&VelaRow::cycles), Origin::Estimated});
    if (!summary.metrics[metric::nnMacs] && table.isWhole())
        summary.metrics.set({metric::nnMacs, "operations", {table.sum(&VelaRow::macs), Origin::Estimated}});
    for (const auto& [name, figure] : {std::pair{metric::onChipFlashAccessCycles, &VelaRow::onChipFlashCycles},
                                       {metric::offChipFlashAccessCycles, &VelaRow::offChipFlashCycles}}) {
        if (!summary.metrics[name] && table.sum(figure) > 0)
            summary.metrics.set(name, {table.sum(figure), Origin::Estimated});
    }
    auto& state = claimEthosState(run);
    state.npuId = summary.accelerator;
    state.compilation.summary = std::move(summary);
    state.compilation.estimates = std::move(table);
}

} // namespace

bool looksLikeVelaConsole(std::string_view text)
{
    return contains(text, summaryTitle) || contains(text, tableTitle);
}

void foldVelaConsole(Run& run, std::string_view text)
{
    if (text.find(summaryTitle) != text.rfind(summaryTitle))
        throw BadInput("mixed-log", "The log holds Vela's output for more than one compilation.",
                       "Save each one's output in a file of its own.");
    VelaSummary summary;
    VelaRows table;
    std::size_t tableLine = 0;
    std::size_t number = 0;
    for (const auto line : lines(text)) {
        ++number;
        if (const auto network = after(line, summaryTitle))
            summary.network = printable(trimmed(*network));
        else if (!summary.network.empty())
            readConsoleFigure(line, number, summary, run);
        else if (tableLine > 0)
            readConsoleRow(line, table);
        else if (contains(line, tableTitle))
            tableLine = number;
    }
    clearFusedRowsByName(table);
    // Rows that exceed the total are not damaged. They are kept where that total is there to be compared with.
    const bool exceedsTotal = table.share() > 100 && summary.metrics[metric::totalCycles];
    if (tableLine > 0 && !table.isWhole() && !table.isOfIdleSubgraph() && !exceedsTotal) {
        if (!table.rows.empty())
            run.notes.push_back({"log-damaged",
                                 fmt::format("The table from line {} lacks rows, so it was left out.", tableLine),
                                 "Give Vela's per-layer CSV."});
        table = {};
    }
    if (!summary.metrics[metric::totalCycles] && table.rows.empty())
        throw BadInput(
            "no-estimate",
            fmt::format("Vela's output ends at line {} without the total cycles or a whole table.", number),
            "Give its summary CSV, or save all that it prints, with its cycle estimate (--verbose-cycle-estimate).");
    if (std::ranges::any_of(summary.metrics,
                            [](const Metric& figure) { return figure.name.ends_with("flash_total_bytes"); }))
        run.notes.push_back({finding::flashTrafficRounded,
                             "Vela prints the flash's traffic only to 0.01 MB. Its summary CSV has the exact bytes.",
                             ""});
    if (!summary.network.empty())
        run.name = summary.network;
    claimEthosState(run).compilation.console = text;
    keepEstimate(run, std::move(summary), std::move(table));
}

bool looksLikeVelaRows(std::string_view text)
{
    return velaRowsLayout(text).isFoundIn(text);
}

void foldVelaRows(Run& run, std::string_view text)
{
    auto table = readVelaRows(text);
    if (table.isOfIdleSubgraph())
        throw BadInput("no-estimate",
                       "Vela's per-layer file covers only the model's last subgraph, which has no NPU operator.",
                       "Give its summary CSV for the total, or compile with the Python core for the layers.");
    // Without the shares, nothing shows that the rows are all there.
    if (!table.isWhole() && table.share() == 0 && !table.warnings.empty())
        throw BadInput("bad-vela-csv", table.warnings[0].cause, table.warnings[0].remedy);
    if (!table.isWhole())
        throw BadInput("bad-vela-csv",
                       fmt::format("Vela's per-layer file ends at line {} with rows for {:.1f} % of the cycles.",
                                   lines(text).size(), table.share()),
                       "Give the whole file, with no rows added or removed.");
    run.name = run.name.substr(0, run.name.rfind("_per-layer"));
    run.notes.push_back({finding::clockUnknown,
                         "The per-layer file names neither the NPU nor its clock. For times, put Vela's summary "
                         "beside it or state the clock (--clock-hz).",
                         ""});
    keepEstimate(run, {}, std::move(table));
}

} // namespace npuscope
