#include "core/analysis/compare/trace_pairs.h"
#include "core/figures/before_after_figure.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/frame_figure.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/chart_kinds.h"
#include "core/writers/story/pages.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::story {
namespace {

bool isOfSameModel(const Comparison& comparison)
{
    const auto& candidate = *comparison.candidate;
    if (candidate.isOfModel())
        return !comparison.isOfOtherModel;
    return candidate.name == comparison.baseline->name || !candidate.experiment.whatChanged.empty();
}

std::string titleOnChange(const Change& time)
{
    const auto before = formatNumber((1000 / time.before).orZero(), 1);
    const auto after = describeFps(1000 / time.after);
    switch (time.verdict()) {
    case Verdict::Faster:
        return fmt::format("The frame rate rose from {} to {}", before, after);
    case Verdict::Slower:
        return fmt::format("The frame rate fell from {} to {}", before, after);
    case Verdict::NoClearChange:
        return fmt::format("The step from {} to {} is within the noise", before, after);
    case Verdict::NotJudged:
        break;
    }
    return fmt::format("There are too few frames to judge the step from {} to {}", before, after);
}

Pages pagesOnTraces(const Comparison& comparison, const FrameTime& frame)
{
    const auto& time = comparison.time;
    Slide slide{beforeAfterFigure(comparison)};
    auto& figure = slide.figure;
    addNote(slide, figure.subtitle);
    const auto& whatChanged = comparison.candidate->experiment.whatChanged;
    figure.title = titleOnChange(time);
    figure.subtitle = fmt::format("A frame took {}, and now takes {}.{}", briefTime(time.before), briefTime(time.after),
                                  whatChanged.empty() ? "" : " The change: " + whatChanged);
    auto& chart = std::get<BarChart>(figure.chart);
    if (const auto marker = budgetMarker(frame); marker.value < std::max(*time.before, *time.after))
        chart.marker = marker;
    return {{"before-after", "comparison", std::move(slide)}};
}

} // namespace

std::optional<Comparison> traceComparison(const Scope& scope)
{
    const auto* frame = scope.frame();
    auto comparison = beforeAndAfter(frame ? frame->trace : nullptr, scope.report.baseline, scope.report.compared);
    return comparison && comparison->isOfFrames() ? comparison : std::nullopt;
}

std::vector<Comparison> baselineComparisons(const Scope& scope)
{
    auto comparisons = comparisonsWith(scope.report.baseline, scope.report.compared);
    if (std::ranges::any_of(comparisons, isOfSameModel))
        std::erase_if(comparisons, std::not_fn(isOfSameModel));
    return comparisons;
}

Pages framePages(const Scope& scope)
{
    if (const auto pipeline = scope.pipeline())
        return chartPage(pageId("threads", *pipeline), "pipeline",
                         drawChart(ChartKind::Threads, {.selected = pipeline}));
    const auto* frame = scope.frame();
    if (!frame)
        return {};
    constexpr std::size_t mostRows = 9;
    auto pages = chartPage("frame", "frame", frameFigure(*frame, mostRows));
    for (auto& page : pages) {
        auto& figure = page.slide.figure;
        if (!frame->functions.empty() && figure.title.starts_with(frame->functions[0].label + " takes"))
            figure.title = "The function " + figure.title;
        // A mean number of calls, such as ×0.714, would need explaining.
        for (auto& row : std::get<BarChart>(figure.chart).rows) {
            if (frame->trace)
                row.label.resize(std::min(row.label.size(), row.label.rfind(" ×")));
        }
        for (const auto& advice : scope.report.advice) {
            if (!advice.part.empty())
                addNote(page.slide, advice.title + ". " + advice.evidence);
        }
    }
    return pages;
}

Pages beforeAfterPages(const Scope& scope)
{
    if (const auto comparison = traceComparison(scope))
        return pagesOnTraces(*comparison, *scope.frame());
    const auto& baseline = scope.report.baseline;
    if (!baseline || std::ranges::count(scope.targetsLeftOut, baseline->target) > 0
        || scope.report.untickedModels.contains(baseline->name))
        return {};
    auto comparisons = baselineComparisons(scope);
    // A change that was only tried is a step to take, and not yet an "after".
    std::erase_if(comparisons, [](const Comparison& each) { return !isOfSameModel(each) || each.candidate->variant; });
    auto pages = chartPage("baseline", "comparison", comparisonFigure(comparisons));
    for (auto& page : pages) {
        for (const auto& each : comparisons)
            addNote(page.slide, fmt::format("{}. {}.", describeVerdict(each), describeDelta(each)));
    }
    return pages;
}

Pages whatIfPages(const Scope& scope)
{
    const auto& report = scope.report;
    if (!report.frame || !report.whatIf)
        return {};
    auto figure = whatIfFigure(*report.frame, *report.whatIf);
    const auto rates =
        fmt::format("the rate would go from {} to {}", formatNumber((1000 / report.frame->wholeTime()).orZero(), 1),
                    describeFps(report.whatIf->metrics[metric::fps]));
    const auto assumptions = assumptionsOf(*report.whatIf);
    figure.title = assumptions.size() == 1
        ? fmt::format("If {}, {}", assumptions[0], rates)
        : fmt::format("With {}, {}", countedInWords(assumptions.size(), "supposed change"), rates);
    return chartPage("what-if", "frame", std::move(figure));
}

} // namespace npuscope::story
