#include "core/writers/deck.h"

#include "core/figures/captions.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/tables.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/chart_kinds.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

namespace npuscope {
namespace {

using Slides = std::vector<Slide>;

Slides chartSlides(std::vector<Figure> figures)
{
    Slides slides;
    for (auto& figure : figures) {
        if (!figure.isEmpty())
            slides.push_back({std::move(figure)});
    }
    return slides;
}

Slides slidesOfKinds(const std::vector<ChartKind>& kinds, const ChartInput& input)
{
    std::vector<Figure> figures;
    figures.reserve(kinds.size());
    for (const auto kind : kinds)
        figures.push_back(drawChart(kind, input));
    return chartSlides(std::move(figures));
}

Slides slideForEachRun(ChartKind kind, const Results& results)
{
    std::vector<Figure> figures;
    for (const auto& result : results)
        figures.push_back(drawChart(kind, {.selected = result}));
    return chartSlides(std::move(figures));
}

/// Without the columns that are empty throughout, and over as many slides as it takes.
Slides tableSlides(Figure captions, Table table)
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
    Slides slides;
    const auto count = std::ssize(table.rows);
    const auto pages = (count + mostRows - 1) / mostRows;
    for (std::ptrdiff_t page = 0; page < pages; ++page) {
        slides.push_back(
            {captions,
             Table{table.columns,
                   {table.rows.begin() + count * page / pages, table.rows.begin() + count * (page + 1) / pages}}});
        slides.back().figure.title += pages > 1 ? fmt::format(" ({} of {})", page + 1, pages) : "";
    }
    return slides;
}

Slides operator+(Slides first, const Slides& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// The best of each kind, so that one kind does not fill a slide.
std::vector<Advice> leadingAdvice(const Report& report, std::size_t count)
{
    auto list = report.advice;
    std::set<std::string> seen;
    std::erase_if(list, [&](const Advice& advice) {
        // These two name another part of the frame each time, where the others would repeat themselves.
        const bool isOfOnePart = advice.id == finding::slowFunction || advice.id == finding::appNotOnNpu;
        return !seen.insert(isOfOnePart ? advice.title : advice.id).second;
    });
    list.resize(std::min(list.size(), count));
    return list;
}

std::vector<KeyFigure> keyFigures(const Report& report, bool isAboutPipeline)
{
    std::vector<KeyFigure> figures;
    const auto& frame = report.frame;
    const auto pipeline = std::ranges::find_if(
        report.results, [](const ResultPtr& result) { return result->pipeline && result->metrics[metric::fps]; });
    if (frame && frame->metrics[metric::modelShare] && !isAboutPipeline) {
        const auto& metrics = frame->metrics;
        return {{formatNumber(*metrics[metric::fps], 1) + " FPS",
                 (frame->trace ? frame->trace->name + ", from " : "from ")
                     + describeFrameSource(frame->description.source)},
                {briefTime(metrics[metric::frameTime]),
                 "a frame; the budget is " + briefTime(metrics[metric::frameBudget])},
                {briefTime(metrics[metric::modelTime]), "in the models"},
                {briefShare(100 - metrics[metric::modelShare]), "of the frame is outside them"}};
    }
    if (pipeline != report.results.end())
        figures.push_back({formatNumber(*(*pipeline)->metrics[metric::fps], 1) + " FPS",
                           "in the pipeline, from " + describeFrameSource((*pipeline)->frameSource)});
    auto models = modelResults(report.results);
    std::ranges::stable_sort(models, std::greater(),
                             [](const ResultPtr& result) { return result->headlineTime().orZero(); });
    for (const auto& result : models) {
        if (result->headlineTime() && figures.size() < 4)
            figures.push_back({briefTime(result->headlineTime()),
                               fmt::format("{}, {} on the {}", result->name, originName(result->origin()),
                                           placementName(result->placement))});
    }
    return figures;
}

/// Of a run whose figures are shown nonetheless.
std::string firstError(const Results& results)
{
    const auto partial = std::ranges::find_if(results, [](const ResultPtr& result) {
        return result->status == RunStatus::Partial && !result->findings.empty();
    });
    return partial == results.end() ? "" : (*partial)->name + " is partial. " + (*partial)->findings[0].message;
}

Slides nextStepSlides(const Report& report)
{
    Statements body;
    for (const auto& advice : leadingAdvice(report, 5))
        body.items.push_back({advice.title, advice.nextStep, describeGain(advice.gain)});
    if (body.items.empty())
        return {};
    return {{{.title = "Next steps, largest gain first",
              .subtitle = std::string("Gains are estimated upper limits, for ")
                  + (report.frame ? "a frame" : "an inference") + ", and overlap.",
              .footer = footerFor(report.results)},
             std::move(body)}};
}

Slides methodSlides(const Report& report)
{
    Statements body;
    const auto explain = [&](const char* lead, const char* text, auto applies) {
        if (std::ranges::any_of(report.results, [&](const ResultPtr& result) { return applies(*result); }))
            body.items.push_back({lead, text});
    };
    explain("Measured times",
            "Each inference is timed on the board, after warm-up, in fresh processes with no counters on. Nodes, "
            "counters and layers come from passes of their own.",
            [](const Result& result) { return result.source == RunSource::Board; });
    explain("Entered figures",
            "They were typed, or taken from a report, and were not measured by npuscope. Charts hatch them, "
            "and tables set them in italics.",
            [](const Result& result) { return result.origin() == Origin::Entered; });
    explain("Imported logs",
            "Their figures are as another tool printed them. npuscope did not see how they were taken.",
            [](const Result& result) { return result.source == RunSource::Log; });
    explain(
        "Estimates",
        "The compiler's, for the NPU alone. On the i.MX 93, Vela's have run 14 to 72 % above published board figures. "
        "Charts hatch them.",
        [](const Result& result) { return result.source == RunSource::Estimate; });
    explain("Traced frames",
            "Calls are timed inside the running application, and elements by GStreamer's latency tracer. Only work on "
            "one thread is stacked.",
            [](const Result& result) { return result.application || result.pipeline; });
    explain("* marks an assumed clock",
            "The NPU's clock was not read from a board. At 80 % of that clock, NPU times would be 25 % longer.",
            [](const Result& result) { return result.metrics[metric::npuTime].restsOnAssumedClock(); });
    if (report.frame && !report.frame->trace && report.frame->description.fps)
        body.items.push_back({"The frame",
                              "Its length is 1000 / the observed frame rate. What the known stages leave of it is "
                              "shown as not attributed, and with a camera may include waiting."});
    std::set<std::string> seen;
    for (const auto& result : report.results) {
        for (const auto& finding : result->findings) {
            const bool isSource = finding.id == finding::exampleSource;
            if ((isSource || finding.severity != Severity::Info) && seen.insert(finding.id).second)
                body.items.push_back({isSource ? "Source" : "Take care with " + result->name, finding.message});
        }
    }
    Slides slides;
    for (std::size_t index = 0; index < body.items.size(); ++index) {
        if (index % 5 == 0)
            slides.push_back(
                {{.title = "How these figures were obtained", .footer = footerFor(report.results)}, Statements{}});
        std::get<Statements>(slides.back().body).items.push_back(body.items[index]);
    }
    return slides;
}

/// The heaviest few of the models that have layers.
Results heaviestWithLayers(Results results)
{
    constexpr std::size_t most = 3;
    std::erase_if(results, [](const ResultPtr& result) { return result->layers.empty(); });
    std::ranges::stable_sort(results, std::greater(), [](const ResultPtr& result) {
        return std::tuple(result->placement == Placement::Npu, result->source == RunSource::Board,
                          result->headlineTime().orZero());
    });
    results.resize(std::min(results.size(), most));
    return results;
}

Slides frameSlides(const Report& report)
{
    if (!report.frame)
        return {};
    std::vector kinds{ChartKind::Frame, ChartKind::Functions, ChartKind::Frames};
    if (report.whatIf)
        kinds.push_back(ChartKind::WhatIf);
    return slidesOfKinds(kinds, {.frame = *report.frame, .whatIf = report.whatIf});
}

bool isOfVariant(const Comparison& comparison)
{
    return comparison.candidate->name == comparison.baseline->name
        || !comparison.candidate->experiment.whatChanged.empty();
}

Slides pinnedBaselineSlides(const Report& report, const Results& candidates)
{
    auto comparisons = comparisonsWith(report.baseline, candidates);
    if (comparisons.empty())
        return {};
    // Other models are compared only when there is no variant of the baseline to speak of.
    if (std::ranges::any_of(comparisons, isOfVariant))
        std::erase_if(comparisons, std::not_fn(isOfVariant));
    const auto figure = comparisonFigure(comparisons);
    return chartSlides({figure}) + tableSlides(figure, comparisonTable(comparisons))
        + slidesOfKinds({ChartKind::Accuracy}, {.results = candidates});
}

Slides comparisonSlides(const Report& report)
{
    const auto& candidates = report.compared.empty() ? report.results : report.compared;
    const auto trace = report.frame ? report.frame->trace : nullptr;
    const auto slides = slidesOfKinds({ChartKind::BeforeAfter},
                                      {.results = candidates, .selected = trace, .baseline = report.baseline});
    // With a single pair of traces, the bars of their times would only repeat that chart.
    const auto others = comparisonsWith(report.baseline, candidates);
    if (!slides.empty() && others.size() == 1 && others[0].isOfFrames() && others[0].candidate == trace)
        return slides + slidesOfKinds({ChartKind::Accuracy}, {.results = candidates});
    return slides + pinnedBaselineSlides(report, candidates);
}

std::string summaryTitle(const Report& report)
{
    if (!report.advice.empty())
        return report.advice.front().title;
    const auto models = drawChart(ChartKind::Models, {.results = report.results});
    return models.isEmpty() ? "Summary" : models.title;
}

} // namespace

Slide summarySlide(const Report& report)
{
    const auto list = leadingAdvice(report, 4);
    Statements body{keyFigures(report, !list.empty() && list[0].view == ViewKind::Pipeline)};
    for (const auto& advice : list)
        // The first one's title is the slide's.
        body.items.push_back({body.items.empty() ? "Why" : advice.title, advice.evidence, describeGain(advice.gain)});
    return {{.title = summaryTitle(report),
             .warning = joined({counterWarning(report.results), firstError(report.results)}, " "),
             .footer = footerFor(report.results)},
            std::move(body)};
}

std::vector<DeckSection> composeDeck(const Report& report)
{
    const auto& results = report.results;
    const auto models = drawChart(ChartKind::Models, {.results = results});
    const Figure tableCaptions{.title = models.isEmpty() ? "Models" : "Time per inference, by model",
                               .subtitle =
                                   "The FPS ceiling is that of the model alone, not an application's frame rate",
                               .warning = counterWarning(results),
                               .footer = footerFor(modelResults(results))};
    return {{"summary", "Summary", {summarySlide(report)}},
            {"models", "Model table and chart",
             tableSlides(tableCaptions, modelsTable(results, ColumnSet::Summary)) + chartSlides({models})},
            {"frame", "Frame bar", frameSlides(report)},
            {"pipeline", "Pipeline", slideForEachRun(ChartKind::Threads, results)},
            {"axi", "Memory traffic",
             slidesOfKinds({ChartKind::AxiRatio, ChartKind::Traffic, ChartKind::SystemDdr}, {.results = results})},
            {"layers", "Top layers", slideForEachRun(ChartKind::TopLayers, heaviestWithLayers(results))},
            {"flame", "Flame charts", slideForEachRun(ChartKind::Layers, heaviestWithLayers(results))},
            {"comparison", "Comparison", comparisonSlides(report)},
            {"next-steps", "Next steps", nextStepSlides(report)},
            {"method", "Method", methodSlides(report)}};
}

std::vector<Slide> slidesOf(const Report& report)
{
    const auto sections = composeDeck(report);
    std::vector<std::string> ids;
    Slides slides;
    for (const auto& section : sections) {
        ids.push_back(section.id);
        if (report.sections.empty() || std::ranges::count(report.sections, section.id) > 0)
            slides = std::move(slides) + section.slides;
    }
    for (const auto& id : report.sections) {
        if (std::ranges::count(ids, id) == 0)
            throw BadInput("unknown-slide", "There are no slides called \"" + id + "\".",
                           "Choose from " + joined(ids, ", ") + ".");
    }
    if (slides.empty())
        throw BadInput("nothing-to-draw", "The results have nothing for those slides.", "Choose others.");
    return slides;
}

} // namespace npuscope
