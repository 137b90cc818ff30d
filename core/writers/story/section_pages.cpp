#include "core/figures/captions.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/tables.h"
#include "core/text/strings.h"
#include "core/writers/chart_kinds.h"
#include "core/writers/story/pages.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::story {
namespace {

Pages pagesOfKinds(const char* section, const std::vector<ChartKind>& kinds, const ChartInput& input)
{
    Pages pages;
    for (const auto kind : kinds)
        append(pages, chartPage(chartDefinition(kind).name, section, drawChart(kind, input)));
    return pages;
}

Pages pageForEachRun(const char* section, ChartKind kind, const Results& results)
{
    Pages pages;
    for (const auto& result : results)
        append(pages,
               chartPage(pageId(chartDefinition(kind).name, *result), section, drawChart(kind, {.selected = result})));
    return pages;
}

/// Without the columns that are empty throughout, and over as many slides as it takes.
Pages tablePages(const char* section, Figure captions, Table table)
{
    constexpr std::ptrdiff_t mostRows = 12;
    for (auto column = std::ssize(table.columns) - 1; column > 0; --column) {
        if (std::ranges::any_of(table.rows, [&](const Row& row) {
                return !row.cells[column].text.empty() && row.cells[column].text != "—";
            }))
            continue;
        table.columns.erase(table.columns.begin() + column);
        for (auto& row : table.rows)
            row.cells.erase(row.cells.begin() + column);
    }
    captions.legend.clear();
    captions.chart = NoChart{};
    Pages pages;
    const auto count = std::ssize(table.rows);
    const auto pageCount = (count + mostRows - 1) / mostRows;
    for (std::ptrdiff_t page = 0; page < pageCount; ++page) {
        Table part{
            table.columns,
            {table.rows.begin() + count * page / pageCount, table.rows.begin() + count * (page + 1) / pageCount}};
        pages.push_back({fmt::format("{} table {}", section, page + 1), section, {captions, std::move(part)}});
        pages.back().slide.figure.title += pageCount > 1 ? fmt::format(" ({} of {})", page + 1, pageCount) : "";
    }
    return pages;
}

/// The heaviest few of the models that have layers, each from one target.
Results heaviestWithLayers(Results results)
{
    constexpr std::size_t most = 3;
    std::erase_if(results, [](const ResultPtr& result) { return result->layers.empty(); });
    std::ranges::stable_sort(results, std::greater(), [](const ResultPtr& result) {
        return std::tuple(result->placement == Placement::Npu, result->source == RunSource::Board,
                          result->headlineTime().orZero());
    });
    Results heaviest;
    for (const auto& result : results) {
        if (heaviest.size() < most && std::ranges::count(heaviest, result->name, &Result::name) == 0)
            heaviest.push_back(result);
    }
    return heaviest;
}

Pages modelsSection(const Results& results)
{
    auto chart = drawChart(ChartKind::Models, {.results = results});
    auto pages = tablePages("models",
                            {.title = chart.isEmpty() ? "Models" : "Time per inference, by model",
                             .subtitle = "The FPS ceiling is that of the model alone, not an application's frame rate",
                             .warning = counterWarning(results),
                             .footer = footerFor(modelResults(results))},
                            modelsTable(results, ColumnSet::Summary));
    append(pages, chartPage("models", "models", std::move(chart)));
    return pages;
}

Pages frameSection(const Scope& scope)
{
    if (!scope.report.frame)
        return {};
    auto pages = pagesOfKinds("frame", {ChartKind::Frame, ChartKind::Functions, ChartKind::Frames},
                              {.frame = *scope.report.frame});
    append(pages, whatIfPages(scope));
    return pages;
}

std::string timingOnlyWarning(const std::vector<Comparison>& comparisons)
{
    const bool needsRetraining = std::ranges::any_of(comparisons, [](const Comparison& each) {
        return each.candidate->variant && each.candidate->variant->needs == Needs::Retraining;
    });
    return needsRetraining ? "A variant that needs retraining is for timing only." : "";
}

Pages comparisonSection(const Scope& scope)
{
    const auto& report = scope.report;
    const auto trace = report.frame ? report.frame->trace : nullptr;
    auto pages = pagesOfKinds("comparison", {ChartKind::BeforeAfter},
                              {.results = report.compared, .selected = trace, .baseline = report.baseline});
    append(pages,
           pagesOfKinds("comparison", {ChartKind::Variants},
                        {.results = report.results, .frame = report.frame.value_or(FrameTime{})}));
    const auto comparisons = baselineComparisons(scope);
    if (comparisons.empty())
        return pages;
    // With a single pair of traces, the bars of their times would only repeat that chart.
    if (pages.empty() || comparisons.size() > 1 || comparisons[0].candidate != trace) {
        auto figure = comparisonFigure(comparisons);
        figure.warning = joined({timingOnlyWarning(comparisons), figure.warning}, " ");
        append(pages, chartPage("baseline", "comparison", figure));
        append(pages, tablePages("comparison", figure, comparisonTable(comparisons)));
    }
    append(pages, pagesOfKinds("comparison", {ChartKind::Accuracy}, {.results = report.compared}));
    return pages;
}

/// Such a page would be mostly blank, and the story has what it says, on a slide or in its notes.
bool isTooThin(const DeckPage& page)
{
    if (const auto* statements = std::get_if<Statements>(&page.slide.body))
        return statements->items.size() < 3;
    if (const auto* table = std::get_if<Table>(&page.slide.body))
        return page.section == "comparison" && table->rows.size() < 3;
    return page.id == "models";
}

/// One or two models' figures fill a slide only as columns.
void turnShortTable(Slide& slide)
{
    auto* table = std::get_if<Table>(&slide.body);
    if (!table || table->rows.size() > 2)
        return;
    Table turned{.columns = {{table->columns[0].title}}};
    for (const auto& row : table->rows)
        turned.columns.push_back({.title = row.cells[0].text, .isNumeric = true});
    for (std::size_t index = 1; index < table->columns.size(); ++index) {
        const auto& column = table->columns[index];
        auto& line = turned.rows.emplace_back(Row{column.title, {textCell(joined({column.title, column.unit}, ", "))}});
        for (const auto& row : table->rows)
            line.cells.push_back(row.cells[index]);
    }
    if (turned.rows.size() > table->rows.size() && turned.rows.size() <= 12)
        *table = std::move(turned);
}

} // namespace

const std::vector<std::string>& sectionIds()
{
    static const std::vector<std::string> ids{"summary", "models", "frame",      "pipeline",   "axi",   "layers",
                                              "graph",   "flame",  "comparison", "next-steps", "method"};
    return ids;
}

Pages sectionPages(const Scope& scope)
{
    const auto results = scope.originals();
    const auto opened = heaviestWithLayers(results);
    const auto plan = planFor(scope);
    auto pages = verdictPages(scope, plan);
    append(pages, modelsSection(results));
    append(pages, frameSection(scope));
    append(pages, pageForEachRun("pipeline", ChartKind::Threads, results));
    append(pages,
           pagesOfKinds("axi", {ChartKind::AxiRatio, ChartKind::Traffic, ChartKind::SystemDdr}, {.results = results}));
    append(pages, pageForEachRun("layers", ChartKind::TopLayers, opened));
    append(pages, pageForEachRun("layers", ChartKind::Operators, opened));
    append(pages, pageForEachRun("graph", ChartKind::Graph, opened));
    append(pages, pageForEachRun("flame", ChartKind::Layers, opened));
    append(pages, comparisonSection(scope));
    append(pages, planPages(scope, plan));
    append(pages, methodPages(scope, plan));
    append(pages, caveatPages(scope));
    return pages;
}

Pages appendixPages(const Scope& scope, const Pages& story)
{
    auto pages = sectionPages(scope);
    std::erase_if(pages, [&](const DeckPage& page) {
        return std::ranges::count(story, page.id, &DeckPage::id) > 0 || isTooThin(page);
    });
    if (pages.empty())
        return {};
    pages.insert(
        pages.begin(),
        {.id = appendixId, .slide = {{.title = "Appendix", .subtitle = "The details, for engineers"}, Cover{}}});
    for (auto& page : pages) {
        page.isAppendix = true;
        turnShortTable(page.slide);
        // A model's charts share its headline.
        if (page.section == "graph" || page.section == "flame")
            page.slide.figure.title.insert(0, page.section == "graph" ? "On the graph: " : "Layer by layer: ");
    }
    return pages;
}

} // namespace npuscope::story
