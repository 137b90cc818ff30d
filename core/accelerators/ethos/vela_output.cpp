#include "core/accelerators/ethos/vela_output.h"

#include "core/accelerators/ethos/vela_columns.h"
#include "core/events/failure.h"
#include "core/text/csv.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace npuscope {
namespace {

BadInput damagedCsv(const std::string& what)
{
    return {"bad-vela-csv", "Vela's " + what + ".", "Use the file as Vela wrote it, or run Vela again."};
}

/// The warnings that the header calls for. Throws if it lacks a required column.
std::vector<Problem> checkVelaColumns(const CsvTable& table, const CsvLayout& layout, std::string_view what)
{
    const auto problem = layout.findProblem(table.header(), what);
    if (!problem)
        return {};
    if (!layout.hasRequiredColumns(table.header()))
        throw BadInput("bad-vela-csv", problem->cause, problem->remedy);
    return {*problem};
}

/// A column that a person added or reworded may be why a summary's row does not fit its header.
std::string remarkOnForeignColumn(const CsvRow& header)
{
    for (const auto& name : header) {
        if (!name.empty() && !velaSummaryLayout().knows(name))
            return fmt::format(", of which \"{}\" is not understood", printable(name.substr(0, 60)));
    }
    return {};
}

/// The text between the first and the last apostrophe.
std::string quotedPart(std::string_view line)
{
    const auto first = line.find('\'');
    const auto last = line.rfind('\'');
    return first == last ? "" : std::string(line.substr(first + 1, last - first - 1));
}

/// The operator that a line announces as left to the CPU, if it does.
std::optional<CpuOperator> announcedOperator(std::string_view line)
{
    if (const auto regor = after(line, "Warning (supported operators) operator:")) {
        const auto output = trimmed(after(*regor, "ofm:").value_or(""));
        const auto type = trimmed(*regor);
        return CpuOperator{std::string(type.substr(0, type.find_first_of(", "))),
                           output.starts_with('\'') ? quotedPart(output) : std::string(output)};
    }
    const bool isCpuOnly = line.starts_with("Info: ") && line.ends_with("is a CPU only op");
    const auto before = words(line.substr(0, line.find('\'')));
    if ((isCpuOnly || line.ends_with("Placing on CPU instead")) && !before.empty())
        return CpuOperator{std::string(before.back()), quotedPart(line),
                           isCpuOnly ? std::vector<std::string>{"The NPU has no such operator"}
                                     : std::vector<std::string>{}};
    if (line.ends_with("operation is unknown or unsupported, placing on CPU") && before.size() > 1)
        return CpuOperator{std::string(before[1]), "", {"The NPU has no such operator"}};
    return std::nullopt;
}

bool isActivation(const VelaRow& row)
{
    return row.type.starts_with("Relu") || row.type == "LUT" || row.type == "Clamp" || row.type == "Sigmoid"
        || row.type == "Tanh";
}

/// Regor does not quote the line breaks in a name, so the name's further lines look like short rows. A row that is cut
/// off differs in that it ends the file without a line break, or has a target.
bool continuesName(const CsvTable& table, const CsvRow& row, std::string_view text)
{
    const auto target = table.text(row, "Target");
    const bool endsAbruptly = &row == &table.rows().back() && !text.ends_with('\n');
    return table.has("Target") && target != "NPU" && target != "CPU" && !endsAbruptly;
}

} // namespace

double VelaRows::sum(double VelaRow::*figure) const
{
    double total = 0;
    for (const auto& row : rows)
        total += row.*figure;
    return total;
}

double VelaRows::share() const
{
    double total = 0;
    for (const auto& row : rows)
        total += row.share.value_or(0);
    return total;
}

bool VelaRows::isWhole() const
{
    if (rows.empty() || isOfIdleSubgraph())
        return false;
    // Each share may be rounded to two decimals.
    return sum(&VelaRow::cycles) == 0 || std::abs(share() - 100) <= 0.005 * static_cast<double>(rows.size() + 1);
}

bool VelaRows::isOfIdleSubgraph() const
{
    return !rows.empty()
        && std::ranges::all_of(rows, [](const VelaRow& row) { return row.isOnCpu && row.share == 0.0; });
}

bool looksLikeVelaSummary(std::string_view text)
{
    return velaSummaryLayout().isFoundIn(text);
}

VelaSummary readVelaSummary(std::string_view text)
{
    CsvTable table(text, velaSummaryLayout());
    if (table.rows().empty())
        throw damagedCsv("summary has no row of figures");
    const auto& row = table.rows()[0];
    mendOldVelaHeader(table);
    const auto& header = table.header();
    if (row.size() != header.size())
        throw damagedCsv(fmt::format("summary has {} cells on line {} for its {} columns{}", row.size(),
                                     table.lineOf(row), header.size(), remarkOnForeignColumn(header)));
    VelaSummary summary{std::string(table.text(row, "network")), lowered(table.text(row, "accelerator_configuration"))};
    std::ranges::replace(summary.accelerator, '_', '-');
    summary.warnings = checkVelaColumns(table, velaSummaryLayout(), "Vela's summary");
    if (table.rows().size() > 1)
        summary.warnings.push_back(
            {"mixed-log",
             fmt::format("Vela's summary has more than one row, and only that on line {} is read.", table.lineOf(row)),
             "Give each compilation's own summary."});

    const auto numberIn = [&](const std::string& column) -> std::optional<double> {
        const auto index = static_cast<std::size_t>(std::ranges::find(header, column) - header.begin());
        if (index == header.size())
            return std::nullopt;
        if (const auto number = table.number(row[index]))
            return number;
        throw damagedCsv(fmt::format("summary has \"{}\" on line {} where a plain number for {} belongs",
                                     printable(row[index]), table.lineOf(row), column));
    };
    const auto take = [&](const std::string& column, const std::string& name, const char* unit, double scale = 1) {
        if (const auto number = numberIn(column))
            summary.metrics.set({name, unit, {*number * scale, Origin::Estimated}});
    };
    take("cycles_total", metric::totalCycles, "cycles");
    take("cycles_npu", metric::npuCycles, "cycles");
    take("nn_macs", metric::nnMacs, "operations");
    take("total_npu_encoded_weights", "total_npu_encoded_weights", "bytes");
    summary.memoryMode = table.text(row, "memory_mode");
    for (const std::string area : {"sram", "dram", "on_chip_flash", "off_chip_flash"}) {
        if (const auto peak = numberIn(area + "_bandwidth"))
            summary.peakGigabytesPerSecond[area] = *peak;
        if (area.ends_with("flash") && numberIn(area + "_memory_used").value_or(0) == 0)
            continue;
        take("cycles_" + area + "_access", area + "_access_cycles", "cycles");
        take(area + "_memory_used", area + "_memory_used", "bytes", 1024);
        for (const auto* traffic : {"_feature_map_read_bytes", "_feature_map_write_bytes", "_weight_read_bytes",
                                    "_weight_write_bytes", "_total_bytes"})
            take(area + traffic, area + traffic, "bytes");
    }
    if (const auto clock = numberIn("core_clock"))
        summary.metrics.set(metric::npuClock, Value::assumedClock(*clock));
    // The total ends the file, so only the time shows whether it has lost digits.
    const double timed = table.number(row, "inference_time").value_or(0) * summary.metrics[metric::npuClock].orZero();
    if (!text.ends_with('\n') && summary.metrics[metric::totalCycles].orZero() < timed / 2)
        throw damagedCsv(fmt::format("summary is cut off on line {}, in the total cycles", table.lineOf(row)));
    return summary;
}

VelaRows readVelaRows(std::string_view text)
{
    if (trimmed(text).empty())
        return {};
    const bool isRegor = isRegorTable(text);
    const auto& layout = velaRowsLayout(text);
    CsvTable table(text, layout);
    // Regor does not quote the commas in a name.
    table.joinExtraCells("Name", ",");
    if (table.header().empty())
        throw damagedCsv("per-layer file has no header");
    VelaRows result{isRegor ? "Regor" : "Python"};
    result.warnings = checkVelaColumns(table, layout, "Vela's per-layer file");
    std::size_t tableNumber = 0;
    for (const auto& row : table.rows()) {
        // The Python core repeats its header for each partition.
        if (row == table.header()) {
            ++tableNumber;
            continue;
        }
        if (row.size() + 1 < table.header().size() && !result.rows.empty() && continuesName(table, row, text)) {
            result.rows.back().name += "\n" + joined(row, ",");
            continue;
        }
        const auto number = [&](const char* column) { return table.required(row, column, "bad-vela-csv"); };
        if (row.size() + 1 < table.header().size())
            throw damagedCsv(fmt::format("per-layer file is cut off on line {}", table.lineOf(row)));
        result.rows.push_back({std::string(table.text(row, isRegor ? "Original Operator" : "TFLite_operator")),
                               std::string(table.text(row, "NNG Operator")), std::string(table.text(row, "Name")),
                               table.text(row, "Target") == "CPU", number("Op Cycles"), number("SRAM AC"),
                               number("DRAM AC"), number("MAC Count"), table.number(row, "OnFlash AC").value_or(0),
                               table.number(row, "OffFlash AC").value_or(0),
                               table.number(row, isRegor ? "Network% (cycles)" : "Network%"), tableNumber});
    }
    clearFusedRowsByName(result);
    return result;
}

void clearFusedRows(VelaRows& table, const std::vector<bool>& isFused)
{
    if (isFused.size() != table.rows.size() || table.share() < 100.001)
        return;
    for (std::size_t index = 0; index < isFused.size(); ++index) {
        if (auto& row = table.rows[index]; isFused[index])
            row = {.sourceType = row.sourceType, .type = row.type, .name = row.name, .share = 0.0};
    }
}

void clearFusedRowsByName(VelaRows& table)
{
    if (table.core != "Regor" || table.isWhole())
        return;
    const auto& rows = table.rows;
    std::vector<bool> isFused(rows.size());
    for (std::size_t index = 1; index < rows.size(); ++index)
        isFused[index] = rows[index].name == rows[index - 1].name && isActivation(rows[index]);
    auto cleared = table;
    clearFusedRows(cleared, isFused);
    if (cleared.isWhole())
        table = std::move(cleared);
}

std::vector<CpuOperator> readVelaWarnings(std::string_view console)
{
    std::vector<CpuOperator> operators;
    // The Python core indents the lines of a reason; Regor ends them with a blank line.
    enum class Reasons { None, Indented, UntilBlank } following = Reasons::None;
    for (const auto line : lines(console)) {
        const auto text = trimmed(line);
        if (auto announced = announcedOperator(text)) {
            operators.push_back(std::move(*announced));
            following = contains(text, "(supported operators)") ? Reasons::UntilBlank : Reasons::Indented;
        } else if (following == Reasons::None || text.empty() || text.starts_with("Warning")
                   || (following == Reasons::Indented && !line.starts_with(' '))) {
            following = Reasons::None;
        } else {
            auto reason = text;
            for (const std::string_view prefix : {"- ", "Reason: ", "Constraint: "})
                reason.remove_prefix(reason.starts_with(prefix) ? prefix.size() : 0);
            operators.back().reasons.emplace_back(reason);
        }
    }
    // Regor checks some operators twice.
    std::set<std::pair<std::string, std::string>> seen;
    std::erase_if(operators,
                  [&](const CpuOperator& op) { return !op.name.empty() && !seen.emplace(op.type, op.name).second; });
    return operators;
}

} // namespace npuscope
