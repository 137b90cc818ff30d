#include "core/figures/application_figures.h"
#include "core/figures/captions.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/function_figures.h"
#include "core/figures/model_overview.h"
#include "core/figures/operator_figures.h"
#include "core/figures/pipeline_figures.h"
#include "core/figures/system_figures.h"
#include "core/figures/tables.h"
#include "core/writers/deck.h"
#include "core/writers/office/xlsx.h"

namespace npuscope {
namespace {

Table notesTable(const Report& report)
{
    Table table{.columns = {{"Run"}, {"Kind"}, {"Note"}}};
    for (const auto& result : report.results) {
        table.rows.push_back({.cells = {textCell(result->name), textCell("source"), textCell(footerFor({result}))}});
        for (const auto& finding : result->findings)
            table.rows.push_back(
                {.cells = {textCell(result->name), textCell(std::string(severityName(finding.severity))),
                           textCell(finding.message)}});
    }
    return table;
}

} // namespace

std::string writeWorkbook(const Report& report)
{
    std::vector<Sheet> sheets;
    const auto add = [&](std::string name, Table table) {
        if (!table.rows.empty())
            sheets.push_back({std::move(name), std::move(table)});
    };
    add("Models", withSamplesMarked(modelsTable(report.results, ColumnSet::All), report.results, report.samples));
    add("Frame", report.frame ? frameTable(*report.frame) : Table{});
    add("Functions", report.frame ? functionsTable(*report.frame) : Table{});
    add("What if", report.whatIf ? frameTable(*report.whatIf) : Table{});
    add("Comparison",
        comparisonTable(comparisonsWith(report.baseline, report.compared.empty() ? report.results : report.compared)));
    add("Findings", adviceTable(report.advice));
    add("Notes", notesTable(report));
    for (const auto& result : report.results) {
        add("Operators " + result->name, operatorsTable(*result));
        add("Layers " + result->name, layersTable(*result));
        add("Calls " + result->name, result->application ? callsTable(*result) : Table{});
        add("Elements " + result->name, result->pipeline ? elementsTable(*result, report.results) : Table{});
        add("System " + result->name, result->isOfModel() ? Table{} : systemTable(*result));
    }
    return writeXlsx(sheets);
}

} // namespace npuscope
