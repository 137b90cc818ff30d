#include "core/writers/report.h"

#include "core/analysis/model/layer_tree.h"
#include "core/analysis/pipeline/pipeline.h"
#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope {
namespace {

/// A spreadsheet would run a name that starts like a formula; an apostrophe keeps it text.
std::string textField(std::string_view value, char separator)
{
    auto text = printable(value);
    if (const auto start = trimmed(text); !start.empty() && contains("=+-@", start.substr(0, 1)))
        text.insert(0, "'");
    if (text.find_first_of({separator, ';', '"'}) == std::string::npos)
        return text;
    std::string quoted;
    for (const char character : text)
        quoted.append(character == '"' ? 2 : 1, character);
    return '"' + quoted + '"';
}

std::string csvFields(const std::vector<std::string_view>& values)
{
    std::string text;
    for (const auto value : values)
        text += textField(value, ',') + ",";
    return text;
}

/// `subject` is the row's first five fields.
std::string metricRows(const std::string& subject, const Metrics& metrics)
{
    std::string text;
    for (const auto& [name, unit, value] : metrics) {
        const auto note = value && value.restsOnAssumedClock() ? "clock assumed" : value.reason();
        text +=
            fmt::format("{}{}{},{}{}\r\n", subject, csvFields({name}), value ? fmt::format("{:.10g}", *value) : "",
                        csvFields({unit, value ? originName(value.origin()) : "unavailable"}), textField(note, ','));
    }
    return text;
}

std::string findingRows(const std::string& run, const std::vector<Finding>& findings)
{
    std::string text;
    for (const auto& finding : findings)
        text += run + csvFields({"finding", finding.id, severityName(finding.severity), "", "", ""})
            + textField(finding.message, ',') + "\r\n";
    return text;
}

/// `prefix` goes before each scope.
std::string frameRows(const FrameTime& frame, const std::string& prefix)
{
    auto text = metricRows(",,," + csvFields({prefix + "frame", frame.describeRate()}), frame.metrics);
    for (const auto& stage : frame.stages)
        text += metricRows(",,," + csvFields({prefix + "stage", stage.name}), stage.metrics);
    for (const auto& function : frame.functions)
        text += metricRows(",,," + csvFields({prefix + "function", function.label}), function.metrics);
    return prefix.empty() ? text + findingRows(",,,", frame.findings) : text;
}

} // namespace

std::string writeCsv(const Report& report)
{
    std::string text = "model,target,status,scope,name,metric,value,unit,origin,note\r\n";
    for (const auto& result : report.results) {
        const auto run = csvFields({result->name, result->target, statusName(result->status)});
        text += metricRows(run + csvFields({"run", result->name}), result->metrics);
        const auto& layers = result->layersAsObserved();
        for (const auto index : leafLayers(layers))
            text += metricRows(run + csvFields({"layer", layers[index].name}), layers[index].metrics);
        for (std::size_t index = 0; result->pipeline && index < result->pipeline->elements.size(); ++index) {
            const auto& element = result->pipeline->elements[index];
            text += metricRows(run + csvFields({"element", joined({element.name, element.pad}, ".")}),
                               metricsWithBenchTime(element, report.results, result->target));
        }
        text += findingRows(run, result->findings);
    }
    if (report.frame)
        text += frameRows(*report.frame, "");
    if (report.whatIf)
        text += frameRows(*report.whatIf, "what_if_");
    for (const auto& advice : report.advice)
        text += findingRows(",,,", {{advice.id, Severity::Info, advice.title + ". " + advice.evidence}});
    return text;
}

std::string clipboardText(const Table& table)
{
    std::string text;
    for (const auto& column : table.columns)
        text += textField(joined({column.title, column.unit}, " "), '\t')
            + (&column == &table.columns.back() ? "\n" : "\t");
    for (const auto& row : table.rows) {
        for (const auto& cell : row.cells)
            text += (cell.number ? cell.text : textField(cell.text, '\t')) + (&cell == &row.cells.back() ? "\n" : "\t");
    }
    return text;
}

} // namespace npuscope
