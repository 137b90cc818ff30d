#include "core/readers/vela_output.h"

#include "core/events/failure.h"
#include "core/text/csv.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

BadInput damagedCsv(const std::string& what)
{
    return {"bad-vela-csv", "Vela's " + what + ".", "Use the file as Vela wrote it, or run Vela again."};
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

} // namespace

bool looksLikeVelaSummary(std::string_view text)
{
    const auto header = text.substr(0, text.find('\n'));
    return contains(header, "accelerator_configuration") && contains(header, "cycles_total");
}

VelaSummary readVelaSummary(std::string_view text)
{
    // Vela 3.5 names one column that it has no value for, which would shift every later figure.
    CsvTable table(text);
    constexpr std::string_view phantom = "total_npu_weights,";
    if (contains(text, phantom) && !table.rows().empty() && table.rows()[0].size() + 1 == table.header().size())
        table = CsvTable(std::string(text).erase(text.find(phantom), phantom.size()));
    if (table.rows().empty() || !table.number(table.rows()[0], "cycles_total")
        || table.rows()[0].size() != table.header().size())
        throw damagedCsv("summary has no row of figures that ends in the total cycles");
    const auto& row = table.rows()[0];
    VelaSummary summary{std::string(table.text(row, "network")), lowered(table.text(row, "accelerator_configuration"))};
    std::ranges::replace(summary.accelerator, '_', '-');

    const auto numberIn = [&](const std::string& column) {
        const auto number = table.number(row, column);
        if (!number && table.has(column))
            throw damagedCsv(
                fmt::format("summary has \"{}\" where the number for {} belongs", table.text(row, column), column));
        return number;
    };
    const auto take = [&](const std::string& column, const std::string& name, const char* unit, double scale = 1) {
        if (const auto number = numberIn(column))
            summary.metrics.set({name, unit, {*number * scale, Origin::Estimated}});
    };
    take("cycles_total", "total_cycles", "cycles");
    take("cycles_npu", "npu_cycles", "cycles");
    take("nn_macs", "nn_macs", "operations");
    take("total_npu_encoded_weights", "total_npu_encoded_weights", "bytes");
    for (const std::string area : {"sram", "dram"}) {
        take("cycles_" + area + "_access", area + "_access_cycles", "cycles");
        take(area + "_memory_used", area + "_memory_used", "bytes", 1024);
        for (const auto* traffic :
             {"_feature_map_read_bytes", "_feature_map_write_bytes", "_weight_read_bytes", "_weight_write_bytes"})
            take(area + traffic, area + traffic, "bytes");
    }
    if (const auto clock = numberIn("core_clock"))
        summary.metrics.set("npu_clock", Value::assumedClock(*clock));
    return summary;
}

VelaRows readVelaRows(std::string_view text)
{
    const CsvTable table(text);
    if (table.header().empty())
        return {};
    VelaRows result{table.has("Target") ? "Regor" : "Python"};
    for (const auto& row : table.rows()) {
        // The Python core repeats its header for each partition.
        if (row == table.header())
            continue;
        const auto number = [&](const char* column) {
            const auto value = table.number(row, column);
            if (!value)
                throw damagedCsv(fmt::format("per-layer file has no number for \"{}\" in row {}", column,
                                             &row - table.rows().data() + 2));
            return *value;
        };
        result.rows.push_back({row[0], std::string(table.text(row, "NNG Operator")),
                               std::string(table.text(row, "Name")), table.text(row, "Target") == "CPU",
                               number("Op Cycles"), number("SRAM AC"), number("DRAM AC"), number("MAC Count")});
    }
    return result;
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
    return operators;
}

} // namespace npuscope
