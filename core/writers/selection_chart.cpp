#include "core/writers/selection_chart.h"

#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

std::string whatItLacks(ChartKind kind)
{
    switch (kind) {
    case ChartKind::Models:
        return "no time";
    case ChartKind::Roofline:
        return "no roofline";
    case ChartKind::SystemDdr:
        return "no DDR counts";
    default:
        return "no AXI0 and AXI1 counts";
    }
}

/// The first of the model's runs that such a chart can show, starting with the selected one; null if none.
ResultPtr firstDrawable(ChartKind kind, const ChartInput& input, const std::string& model)
{
    auto runs = input.results;
    if (input.selected)
        runs.insert(runs.begin(), input.selected);
    const auto found = std::ranges::find_if(runs, [&](const ResultPtr& run) {
        return run->name == model && !drawChart(kind, {.results = {run}, .selected = run}).isEmpty();
    });
    return found == runs.end() ? nullptr : *found;
}

/// A chart with too many bars leaves some out, and then the subject takes the place of the last.
Figure drawIncluding(ChartKind kind, const Results& results, const ResultPtr& subject)
{
    auto figure = drawChart(kind, {.results = results, .selected = subject});
    const auto* bars = std::get_if<BarChart>(&figure.chart);
    if (!bars || std::ranges::count(bars->rows, subject->id, &BarRow::key) > 0)
        return figure;
    auto drawn = results;
    std::erase_if(drawn, [&](const ResultPtr& run) {
        return run != subject
            && (run->id == bars->rows.back().key || std::ranges::count(bars->rows, run->id, &BarRow::key) == 0);
    });
    auto fewer = drawChart(kind, {.results = drawn, .selected = subject});
    fewer.subtitle = joined({fewer.subtitle, fmt::format("Only {} runs are drawn.", drawn.size())}, ". ");
    return fewer;
}

Figure drawAboutOne(ChartKind kind, ChartInput input, const std::string& model)
{
    const auto subject = firstDrawable(kind, input, model);
    if (!subject) {
        // Another NPU's roof would be taken for this model's.
        if (kind == ChartKind::Roofline)
            input.results = input.selected ? Results{input.selected} : Results{};
        auto figure = drawChart(kind, input);
        figure.title = model + " has " + whatItLacks(kind);
        return figure;
    }
    auto& results = input.results;
    const auto shown = std::ranges::find_if(
        results, [&](const ResultPtr& run) { return run->name == model && run->target == subject->target; });
    if (shown == results.end())
        results.push_back(subject);
    else
        *shown = subject;
    auto figure = drawIncluding(kind, results, subject);
    figure.title = drawChart(kind, {.results = {subject}, .selected = subject}).title;
    return figure;
}

} // namespace

Figure drawAboutSelection(ChartKind kind, ChartInput input, const std::vector<std::string>& selection)
{
    const bool isOfManyModels = kind == ChartKind::Models || kind == ChartKind::Traffic || kind == ChartKind::AxiRatio
        || kind == ChartKind::SystemDdr || kind == ChartKind::Roofline;
    const bool isOfNoModel = selection.size() == 1 && input.selected && !input.selected->isOfModel();
    if (!isOfManyModels || selection.empty() || isOfNoModel)
        return drawChart(kind, input);
    if (selection.size() == 1)
        return drawAboutOne(kind, std::move(input), selection.front());

    std::erase_if(input.results, [&](const ResultPtr& run) { return std::ranges::count(selection, run->name) == 0; });
    auto figure = drawChart(kind, input);
    if (figure.isEmpty())
        figure.title = "The selected models have " + whatItLacks(kind);
    else
        figure.subtitle = joined({"Selected models only", figure.subtitle}, ". ");
    return figure;
}

} // namespace npuscope
