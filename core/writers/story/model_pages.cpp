#include "core/analysis/model/headline.h"
#include "core/analysis/model/operator_types.h"
#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "core/writers/chart_kinds.h"
#include "core/writers/story/pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::story {
namespace {

constexpr std::size_t mostModelsShown = 10;

/// Cuts the list to its slowest, and returns a sentence on the others.
std::string keepSlowest(Results& models)
{
    if (models.size() <= mostModelsShown + 1)
        return {};
    auto rest = fmt::format("The other {} take {} or less each.", models.size() - mostModelsShown,
                            briefTime(models[mostModelsShown]->headlineTime()));
    models.resize(mostModelsShown);
    return rest;
}

Cell timeCell(const Scope& scope, const std::string& name, const std::string& target)
{
    const auto models = scope.modelsOn(target);
    const auto model = std::ranges::find(models, name, &Result::name);
    if (model == models.end())
        return textCell("—");
    const auto& time = (*model)->headlineTime();
    return {briefHeadline(**model), *time, time.origin(), std::string(headlineOriginName(**model))};
}

/// A row for each model, and a column for each target.
Table timesByTarget(const Scope& scope, const Results& models)
{
    constexpr std::size_t mostTargets = 4;
    auto targets = scope.targets;
    targets.resize(std::min(targets.size(), mostTargets));
    Table table{.columns = {{"Model"}}};
    for (const auto& target : targets)
        table.columns.push_back({.title = target, .isNumeric = true});
    for (const auto& model : models) {
        auto& row = table.rows.emplace_back(Row{model->id, {textCell(model->name)}});
        for (const auto& target : targets)
            row.cells.push_back(timeCell(scope, model->name, target));
    }
    return table;
}

/// The model whose layers matter most: on an NPU, in the frame, with a costly operator type, and then the slowest.
ResultPtr modelToOpen(const Scope& scope)
{
    auto models = scope.originals();
    std::erase_if(models,
                  [](const ResultPtr& model) { return !model->isOfModel() || operatorTypesOf(*model).size() < 2; });
    if (models.empty())
        return nullptr;
    const auto timeInFrame = [&](const ResultPtr& model) {
        double time = 0;
        for (std::size_t index = 0; scope.frame() && index < scope.frame()->stages.size(); ++index) {
            const auto& stage = scope.frame()->stages[index];
            time += stage.result && stage.result->name == model->name ? stage.metrics[metric::time].orZero() : 0;
        }
        return time;
    };
    return std::ranges::max(models, {}, [&](const ResultPtr& model) {
        const bool hasCostlyType = std::ranges::any_of(
            operatorTypesOf(*model), [&](const OperatorType& type) { return isCostly(type, *model); });
        return std::tuple(timeInFrame(model) > 0, model->placement == Placement::Npu, hasCostlyType, timeInFrame(model),
                          model->source == RunSource::Board, model->headlineTime().orZero());
    });
}

/// A type that costs more than its arithmetic warrants is the news, even where it is not the heaviest.
void captionTypes(Figure& figure, const Result& model)
{
    const auto types = operatorTypesOf(model);
    figure.subtitle = "Each bar is one kind of operator in the model.";
    const auto costly = std::ranges::find_if(types, [&](const OperatorType& type) { return isCostly(type, model); });
    if (costly == types.end())
        return;
    figure.title = describeShareOf(*costly, model);
    figure.subtitle +=
        fmt::format(" {} does only {} of its arithmetic.", costly->type, briefShare(costly->arithmeticShare));
}

/// A compiler's layers add up to another time than the model has on the other slides, so only shares are shown.
void showShares(BarChart& chart, const Result& model)
{
    constexpr std::string_view beforeShare = " · ";
    double whole = 0;
    for (const auto& row : chart.rows)
        whole += row.segments.empty() ? 0 : row.segments[0].value;
    if (whole <= 0)
        return;
    constexpr double leastVisibleShare = 0.0005;
    std::erase_if(chart.rows, [&](const BarRow& row) {
        return row.segments.empty() || std::abs(row.segments[0].value) < leastVisibleShare * whole;
    });
    chart.axisTitle = model.isPredicted() ? "% of the compiler's estimate for the NPU" : "% of the model";
    for (auto& row : chart.rows) {
        row.endLabel = std::string(after(row.endLabel, beforeShare).value_or(row.endLabel));
        for (auto& segment : row.segments)
            segment.value *= 100 / whole;
    }
}

} // namespace

Pages modelsPages(const Scope& scope)
{
    if (scope.models.size() < 2)
        return {};
    auto models = scope.modelsOn(scope.targets.front());
    const auto count = models.size();
    const auto& slowest = *models.front();
    const auto title = count == 1
        ? fmt::format("{} takes {} on {}", slowest.name, briefHeadline(slowest), placeOf(slowest))
        : fmt::format("{} is the slowest of the {} models{}, at {}", slowest.name, count,
                      scope.targets.size() > 1 ? " on " + placeOf(slowest) : "", briefHeadline(slowest));
    const bool isTable = scope.targets.size() > 1 && scope.models.size() > 6;
    const auto rest = keepSlowest(models);

    Slide slide;
    if (isTable)
        slide.body = timesByTarget(scope, models);
    else
        slide.figure = drawChart(ChartKind::Models, {.results = scope.targets.size() > 1 ? scope.models : models});
    const std::string kind = std::ranges::all_of(scope.models, &Result::isPredicted) ? "Predicted time" : "Time";
    slide.figure.title = title;
    slide.figure.subtitle = joined({kind + " for one inference, each model on its own.", rest}, " ");
    slide.figure.footer = footerFor(scope.models);
    for (const auto& model : scope.models)
        addNote(slide,
                fmt::format("{}, {}: {} on the {}, {}.", model->name, model->target, briefHeadline(*model),
                            placementName(model->placement), headlineOriginName(*model)));
    return {{"models", "models", std::move(slide)}};
}

Pages insidePages(const Scope& scope)
{
    const auto model = modelToOpen(scope);
    if (!model)
        return {};
    auto pages = chartPage(pageId("operators", *model), "layers", drawChart(ChartKind::Operators, {.selected = model}));
    for (auto& page : pages) {
        addNote(page.slide, page.slide.figure.subtitle + ".");
        captionTypes(page.slide.figure, *model);
        showShares(std::get<BarChart>(page.slide.figure.chart), *model);
        for (const auto& advice : scope.report.advice) {
            if (advice.runId == model->id && !advice.layers.empty())
                addNote(page.slide, advice.title + ". " + advice.evidence);
        }
    }
    return pages;
}

} // namespace npuscope::story
