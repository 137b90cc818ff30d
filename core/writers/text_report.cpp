#include "core/writers/report.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/model/operator_types.h"
#include "core/figures/application_figures.h"
#include "core/figures/captions.h"
#include "core/figures/function_figures.h"
#include "core/figures/key_metrics.h"
#include "core/figures/model_overview.h"
#include "core/figures/npu_tables.h"
#include "core/figures/operator_figures.h"
#include "core/figures/pipeline_figures.h"
#include "core/figures/prediction_tables.h"
#include "core/figures/system_figures.h"
#include "core/figures/tables.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/tuning_report.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

constexpr std::size_t pageWidth = 110;
constexpr std::size_t widestCell = 44;

bool startsCharacter(char byte)
{
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

std::size_t widthOf(std::string_view text)
{
    return static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter));
}

/// Layer names differ at their ends, so the start gives way.
std::string shortened(std::string text)
{
    if (widthOf(text) <= widestCell)
        return text;
    auto start = text.size() - (widestCell - 1);
    while (!startsCharacter(text[start]))
        ++start;
    return "…" + text.substr(start);
}

std::string wrapped(const std::string& text, std::size_t indent)
{
    std::string result;
    std::size_t column = indent;
    const auto line = printable(text);
    for (const auto word : words(line)) {
        const bool fits = column + 1 + widthOf(word) <= pageWidth;
        if (!result.empty())
            result += fits ? " " : "\n" + std::string(indent, ' ');
        column = (fits ? column + 1 : indent) + widthOf(word);
        result += word;
    }
    return result;
}

std::string heading(const std::string& title)
{
    return printable(title) + "\n" + std::string(std::min(widthOf(title), pageWidth), '=') + "\n";
}

std::string describeFindings(const std::vector<Finding>& findings)
{
    std::string text;
    for (const auto& finding : findings)
        text += fmt::format("  {:<8} {}\n", severityName(finding.severity),
                            wrapped(finding.message + " [" + finding.id + "]", 11));
    return text.empty() ? "" : "\n" + text;
}

std::string describeMetrics(const Result& result, bool listsAll)
{
    std::vector<Metric> available;
    std::ranges::copy_if(result.metrics, std::back_inserter(available),
                         [](const Metric& metric) { return static_cast<bool>(metric.value); });
    const auto listed = listsAll ? available : keyMetrics(result);
    Table table{.columns = {{"Metric"}, {"Value", "", "", true}, {"Unit"}, {"Origin"}}};
    for (const auto& metric : listed) {
        const auto origin = std::string(originName(metric.value.origin()))
            + (metric.value.restsOnAssumedClock() ? ", clock assumed" : "");
        const auto column = metricColumn(metric.name, result.npu.externalMemory);
        table.rows.push_back(
            {.cells = {textCell(column.title), textCell(formatValue(metric)),
                       textCell(column.tooltip.empty() ? metric.unit : column.unit), textCell(origin)}});
    }
    if (result.limit != Limit::Unknown)
        table.rows.push_back({.cells = {textCell("Limit"), textCell(describeLimit(result, result.limit)), {}, {}}});
    if (table.rows.empty())
        return {};
    const auto unlisted = available.size() - listed.size();
    return "\n" + alignedText(table)
        + (unlisted > 0 ? fmt::format("  … and {} more; --all-metrics lists them.\n", unlisted) : "");
}

std::string topRows(Table table, std::size_t mostRows)
{
    const auto count = table.rows.size();
    if (count == 0)
        return {};
    table.rows.resize(std::min(count, mostRows));
    return "\n" + alignedText(table)
        + (count > mostRows ? fmt::format("  … and {} more; json lists them all.\n", count - mostRows) : "");
}

std::string describeCpuOperators(const Result& result)
{
    std::string text;
    for (const auto& op : result.cpuOperators)
        text += fmt::format("    {}\n",
                            wrapped(joined({op.type + " " + shortened(op.name), joined(op.reasons, ". ")}, ": "), 6));
    return text.empty() ? "" : "\n  Left to the CPU\n" + text;
}

std::string describeProgram(const Result& result, const Results& results, std::size_t top)
{
    if (result.application)
        return topRows(groupsTable(result), top) + topRows(callsTable(result), top);
    return result.pipeline ? topRows(elementsTable(result, results), SIZE_MAX) : "";
}

std::string describeRun(const ResultPtr& shared, const Report& report)
{
    const auto& result = *shared;
    const auto top = report.top;
    auto text = heading(fmt::format("{} ({})", result.name, statusName(result.status)));
    if (!result.layers.empty())
        text += "  " + wrapped(layersHeadline(result) + ".", 2) + "\n";
    text += "  " + printable(footerFor({shared})) + "\n";
    if (result.model && !result.model->fileName.empty()) {
        text += fmt::format("  File       {}\n  Inputs     {}\n  Outputs    {}\n", printable(result.model->fileName),
                            printable(describeTensors(result.model->inputs)),
                            printable(describeTensors(result.model->outputs)));
        if (!result.model->signature.empty())
            text += "  Signature  " + printable(describeSignature(*result.model)) + "\n";
    }
    if (result.isPredicted())
        text +=
            fmt::format("  Predicted  {} ({} ms): {} on the NPU, {} on the host\n", briefHeadline(result),
                        predictedRangeCell(result.metrics).text, briefTime(result.metrics[metric::predictedNpuTime]),
                        briefTime(result.metrics[metric::predictedHostTime]));
    for (const auto& line : result.customarySummary)
        text += "\n  " + wrapped(line, 4);
    return text + (text.ends_with('\n') ? "" : "\n") + describeMetrics(result, report.listsAllMetrics)
        + topRows(operatorsTable(result), top) + topRows(briefLayersTable(result), top)
        + topRows(subgraphsTable(result), top) + topRows(disagreementsTable(result), top)
        + describeProgram(result, report.results, top) + topRows(systemTable(result), SIZE_MAX)
        + describeCpuOperators(result) + describeFindings(result.findings);
}

std::string offerToTry(const Advice& advice)
{
    if (advice.variantsToTry.empty())
        return {};
    return "For a price: npuscope-cli tune --try " + joined(advice.variantsToTry, ",");
}

} // namespace

std::string alignedText(const Table& table)
{
    std::vector<std::vector<std::string>> lines(1);
    for (const auto& column : table.columns)
        lines[0].push_back(joined({column.title, column.unit}, " "));
    for (const auto& row : table.rows) {
        auto& line = lines.emplace_back();
        for (const auto& cell : row.cells)
            line.push_back(shortened(printable(cell.text)));
    }
    std::vector<std::size_t> widths(table.columns.size());
    for (const auto& line : lines) {
        for (std::size_t i = 0; i < line.size(); ++i)
            widths[i] = std::max(widths[i], widthOf(line[i]));
    }
    auto& rule = *lines.emplace(lines.begin() + 1);
    for (const auto width : widths)
        rule.emplace_back(width, '-');

    std::string text;
    for (const auto& line : lines) {
        for (std::size_t i = 0; i < line.size(); ++i) {
            const std::string padding(widths[i] - widthOf(line[i]), ' ');
            text += "  " + (table.columns[i].isNumeric ? padding + line[i] : line[i] + padding);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string wrappedText(const std::string& text, std::size_t indent)
{
    return wrapped(text, indent);
}

std::string writeText(const Report& report)
{
    std::vector<std::string> sections;
    if (modelResults(report.results).size() > 1) {
        const auto warning = counterWarning(report.results);
        sections.push_back(heading("Models")
                           + alignedText(withSamplesMarked(modelsTable(report.results, ColumnSet::Summary),
                                                           report.results, report.samples))
                           + (warning.empty() ? "" : "\n  " + wrapped(warning, 2) + "\n"));
    }
    if (const auto& checks = report.predictionChecks; !checks.empty())
        sections.push_back(heading("Predictions against the board") + "  "
                           + wrapped(describePredictionChecks(checks), 2) + "\n\n"
                           + alignedText(predictionChecksTable(checks)));
    for (const auto& result : withoutVariants(report.results))
        sections.push_back(describeRun(result, report));
    for (const auto& tuning : tuningsOf(report.results, report.frame ? &*report.frame : nullptr))
        sections.push_back(heading("Changes tried: " + rowLabel(*tuning.original, report.results))
                           + describeTuning(tuning));
    if (const auto& frame = report.frame; frame && (!frame->trace || frame->metrics[metric::frameTime]))
        sections.push_back(heading(joined({"Per frame", frame->heading}, ": ")) + alignedText(frameTable(*frame))
                           + topRows(functionsTable(*frame), report.top) + topRows(gainsTable(*frame), report.top)
                           + describeFindings(frame->findings));
    if (report.whatIf)
        sections.push_back(heading("What if") + alignedText(frameTable(*report.whatIf))
                           + describeFindings(report.whatIf->findings));
    std::string advice;
    for (int number = 0; const auto& item : report.advice)
        advice +=
            fmt::format("  {:>2}. {}\n      {}\n      {}\n", ++number,
                        wrapped(item.title + (item.gain ? " (" + describeGain(item) + ")" : ""), 6),
                        wrapped(item.evidence, 6), wrapped(joined({"Next:", item.nextStep, offerToTry(item)}, " "), 6));
    if (!advice.empty())
        sections.push_back(heading("Findings") + advice);
    return joined(sections, "\n");
}

} // namespace npuscope
