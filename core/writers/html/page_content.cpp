#include "core/writers/html/page_content.h"

#include "core/analysis/model/headline.h"
#include "core/figures/before_after_figure.h"
#include "core/figures/captions.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/function_figures.h"
#include "core/figures/npu_tables.h"
#include "core/figures/operator_figures.h"
#include "core/figures/pipeline_figures.h"
#include "core/figures/system_figures.h"
#include "core/figures/tables.h"
#include "core/figures/variant_figures.h"
#include "core/text/strings.h"
#include "core/writers/chart_kinds.h"
#include "core/writers/deck.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

Slide chartCard(ChartKind kind, const ChartInput& input)
{
    return {drawChart(kind, input)};
}

Slide tableCard(std::string title, std::string subtitle, Table table, const Results& sources)
{
    return {{.title = std::move(title), .subtitle = std::move(subtitle), .footer = footerFor(sources)},
            std::move(table)};
}

PageChapter plainChapter(std::string title, std::vector<Slide> cards)
{
    return {.title = std::move(title), .sections = {{.cards = std::move(cards)}}};
}

/// The story without its title slide, whose captions head the page.
PageContent storyContent(Report report)
{
    report.isBrief = true;
    PageContent content{.cover = {.title = "Performance report", .footer = footerFor(report.results)}};
    auto slides = slidesOf(report);
    if (std::holds_alternative<Cover>(slides.front().body))
        content.cover = slides.front().figure;
    content.chapters.push_back(plainChapter("Summary", std::move(slides)));
    return content;
}

PageChapter frameChapter(const Report& report)
{
    if (!report.frame)
        return {};
    const auto& frame = *report.frame;
    const ChartInput input{.frame = frame, .whatIf = report.whatIf};
    const auto bar = chartCard(ChartKind::Frame, input);
    auto chapter = plainChapter("Frame",
                                {bar,
                                 {{.title = "The frame, stage by stage", .footer = bar.figure.footer},
                                  bar.figure.isEmpty() ? Table{} : frameTable(frame)},
                                 chartCard(ChartKind::Frames, input)});
    if (report.whatIf)
        chapter.sections[0].cards.push_back(chartCard(ChartKind::WhatIf, input));
    return chapter;
}

PageChapter functionsChapter(const Report& report)
{
    constexpr std::size_t mostListings = 5;
    if (!report.frame || !report.frame->trace)
        return {};
    const auto& frame = *report.frame;
    auto flame = chartCard(ChartKind::Functions, {.frame = frame});
    flame.figure.title = "The frame by function, line and layer";
    const Figure captions{.title = "The application's own functions", .footer = flame.figure.footer};
    auto chapter = plainChapter("Functions", {flame, {captions, functionsTable(frame)}});
    for (std::size_t index = 0; index < std::min(frame.functions.size(), mostListings); ++index) {
        const auto& function = frame.functions[index];
        chapter.sections.push_back({.heading = "The lines of " + function.label,
                                    .aside = briefTime(function.metrics[metric::time]),
                                    .isFolded = index > 0,
                                    .cards = {{{}, sourceTable(frame, std::to_string(function.id))}}});
    }
    return chapter;
}

PageChapter pipelineChapter(const Report& report)
{
    PageChapter chapter{.title = "Pipeline"};
    for (const auto& result : report.results) {
        if (result->pipeline)
            chapter.sections.push_back(
                {.cards = {chartCard(ChartKind::Threads, {.selected = result}),
                           chartCard(ChartKind::Pacing, {.selected = result}),
                           tableCard("Elements", result->name, elementsTable(*result, report.results), {result})}});
    }
    return chapter;
}

PageChapter systemChapter(const Report& report)
{
    PageChapter chapter{.title = "System"};
    for (const auto& result : report.results) {
        if (result->source == RunSource::System)
            chapter.sections.push_back({.cards = {chartCard(ChartKind::Load, {.selected = result}),
                                                  tableCard("The whole board", "", systemTable(*result), {result})}});
    }
    return chapter;
}

PageChapter modelsChapter(const Report& report)
{
    auto models = modelResults(report.results);
    std::erase_if(models, [](const ResultPtr& result) { return result->variant.has_value(); });
    const ChartInput input{.results = models};
    auto times = tableCard("Time per inference, by model",
                           "The FPS ceiling is that of the model alone, not an application's frame rate",
                           modelsTable(models, ColumnSet::Summary), models);
    times.figure.warning = counterWarning(models);
    return plainChapter("Models",
                        {times, chartCard(ChartKind::Traffic, input), chartCard(ChartKind::SystemDdr, input),
                         chartCard(ChartKind::Accuracy, input)});
}

PageChapter variantsChapter(const Report& report)
{
    const auto tunings = tuningsOf(report.results, report.frame ? &*report.frame : nullptr);
    std::vector<Slide> cards{{variantsFigure(tunings)}};
    for (const auto& tuning : tunings) {
        if (!tuning.variants.empty())
            cards.push_back(
                tableCard("Variants of " + tuning.original->name, "", variantsTable(tuning), {tuning.original}));
    }
    return cards.size() == 1 ? PageChapter{} : plainChapter("Changes tried", std::move(cards));
}

PageChapter comparisonChapter(const Report& report)
{
    const auto comparisons =
        comparisonsWith(report.baseline, report.compared.empty() ? report.results : report.compared);
    if (comparisons.empty())
        return {};
    const auto runs = comparedRuns(comparisons);
    std::vector<Slide> cards{{comparisonFigure(comparisons)},
                             tableCard("Each run against the baseline", "", comparisonTable(comparisons), runs)};
    if (comparisons.size() == 1 && comparisons[0].isOfFrames()) {
        cards[0] = tableCard("Stages, before and after", "", stageChangesTable(comparisons[0]), runs);
        cards[1] = tableCard("Functions, before and after", "", functionChangesTable(comparisons[0]), runs);
    }
    return plainChapter("Comparison", std::move(cards));
}

std::vector<Slide> cardsInside(const ResultPtr& result)
{
    const ChartInput input{.selected = result};
    const auto titled = [&](ChartKind kind, const char* title) {
        auto card = chartCard(kind, input);
        card.figure.title = title;
        return card;
    };
    return {chartCard(ChartKind::Operators, input),
            tableCard("Operator types", "", operatorsTable(*result), {result}),
            titled(ChartKind::Graph, "The model's graph"),
            titled(ChartKind::Layers, "One inference, layer by layer"),
            tableCard("Layers, heaviest first", "", layersTable(*result), {result}),
            tableCard("Operators that stay on the CPU", "", cpuOperatorsTable(*result), {result})};
}

PageChapter insideChapter(const Report& report)
{
    constexpr std::size_t mostModels = 10;
    auto models = modelResults(report.results);
    std::erase_if(models, [](const ResultPtr& result) {
        return (result->layers.empty() && !result->sourceModel) || result->variant;
    });
    std::ranges::stable_sort(models, std::greater(), [](const ResultPtr& result) {
        return std::pair(result->placement == Placement::Npu, result->headlineTime().orZero());
    });
    PageChapter chapter{.title = "Inside the models"};
    if (models.size() > mostModels)
        chapter.introduction =
            fmt::format("{} of {} models: the slowest, with those on an NPU first.", mostModels, models.size());
    for (std::size_t index = 0; index < std::min(models.size(), mostModels); ++index) {
        const auto& result = models[index];
        const auto& time = result->headlineTime();
        chapter.sections.push_back(
            {.heading = result->name,
             .aside = joined({distinguishingTarget(*result, models),
                              time ? fmt::format("{}, {}", briefHeadline(*result), headlineOriginName(*result)) : ""},
                             " · "),
             .isFolded = index > 0,
             .cards = cardsInside(result)});
    }
    return chapter;
}

PageChapter findingsChapter(const Report& report)
{
    constexpr std::size_t mostFindings = 30;
    Statements findings;
    for (std::size_t index = 0; index < std::min(report.advice.size(), mostFindings); ++index) {
        const auto& advice = report.advice[index];
        findings.items.push_back(
            {advice.title, joined({advice.evidence, advice.nextStep}, "\n"), describeGain(advice)});
    }
    const auto title = report.advice.size() > mostFindings
        ? fmt::format("The first {} of {} findings", mostFindings, report.advice.size())
        : "All findings, with their evidence";
    return plainChapter(
        "Findings",
        {{{.title = title,
           .subtitle = "Unlike the next steps above, some of these overlap, so their gains cannot all be added."},
          std::move(findings)}});
}

/// A section with a heading stays whole.
void dropChartsOfStory(PageChapter& chapter, const std::vector<Slide>& story)
{
    const auto isInStory = [&](const Slide& card) {
        return !card.figure.isEmpty() && std::ranges::any_of(story, [&](const Slide& slide) {
            return slide.figure.title == card.figure.title && slide.figure.chart.index() == card.figure.chart.index();
        });
    };
    for (auto& section : chapter.sections) {
        if (section.heading.empty())
            std::erase_if(section.cards, isInStory);
    }
}

} // namespace

PageContent composePage(const Report& report)
{
    auto content = storyContent(report);
    const auto scoped = scopedReport(report);
    for (const auto chapterOf : {frameChapter, functionsChapter, pipelineChapter, systemChapter, modelsChapter,
                                 variantsChapter, comparisonChapter, insideChapter, findingsChapter}) {
        auto chapter = chapterOf(scoped);
        dropChartsOfStory(chapter, content.chapters.front().sections.front().cards);
        content.chapters.push_back(std::move(chapter));
    }
    return content;
}

} // namespace npuscope
