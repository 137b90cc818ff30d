#include "app/cli/commands.h"

#include "app/cli/report_input.h"
#include "app/cli/vela_options.h"
#include "core/analysis/compare/trace_pairs.h"
#include "core/text/strings.h"
#include "core/writers/chart_kinds.h"
#include "ui/charts/image_export.h"

namespace npuscope::cli {
namespace {

/// The last run that gives a chart, or failing that the last of all, whose figure says why not.
Figure drawLastRun(const ChartDefinition& chart, ChartInput input)
{
    for (auto result = input.results.rbegin(); result != input.results.rend(); ++result) {
        input.selected = *result;
        if (auto figure = chart.draw(input); !figure.isEmpty())
            return figure;
    }
    input.selected = input.results.back();
    return chart.draw(input);
}

/// The frame's trace and the one before it, as in the window. Traces that are named one by one, or that are of
/// different applications, are taken in their order.
Figure drawTraces(const Input& read, bool hasSeveralPaths)
{
    const auto& report = read.report;
    ChartInput input{.selected = read.chartedFrame.trace, .baseline = report.baseline};
    std::ranges::copy_if(report.results, std::back_inserter(input.results), isFinishedTrace);
    const auto& traces = input.results;
    if (!traces.empty() && (hasSeveralPaths || !beforeAndAfter(input.selected, input.baseline, traces))) {
        input.selected = traces.back();
        input.baseline = isFinishedTrace(report.baseline) ? report.baseline : traces.front();
    }
    return drawChart(ChartKind::BeforeAfter, input);
}

Figure drawReport(const ChartDefinition& chart, const Input& read, const FlameOptions& flame, GraphColour graphColour)
{
    const auto& report = read.report;
    const auto originals = withoutVariants(report.results);
    const bool showsVariants = chart.view == ViewKind::Compare || chart.view == ViewKind::Variants;
    const auto& results = showsVariants ? report.results : originals;
    const ChartInput input{.results = results,
                           .selected = results.back(),
                           .baseline = report.baseline ? report.baseline : originals.front(),
                           .frame = read.chartedFrame,
                           .whatIf = report.whatIf,
                           .frameChoice = read.frameChoice,
                           .flame = flame,
                           .graphColour = graphColour};
    return chart.isOfOneRun ? drawLastRun(chart, input) : chart.draw(input);
}

FlameOptions flameOptionsFrom(const Arguments& arguments)
{
    FlameOptions flame;
    const auto colour = arguments.choice("colour", {"kind", "placement", "efficiency"});
    if (colour == "placement")
        flame.colour = FlameColour::Placement;
    if (colour == "efficiency")
        flame.colour = FlameColour::Efficiency;
    if (arguments.choice("order", {"time", "heaviest"}) == "heaviest")
        flame.order = FlameOrder::HeaviestFirst;
    return flame;
}

/// A baseline that is named on the command line asks for the difference.
GraphColour graphColourFrom(const Arguments& arguments)
{
    if (!arguments.has("colour") && arguments.has("baseline"))
        return GraphColour::Change;
    const std::vector<std::string> names{"time", "placement", "limit", "change"};
    return static_cast<GraphColour>(std::ranges::find(names, arguments.choice("colour", names)) - names.begin());
}

} // namespace

int chartCommand(const QStringList& words)
{
    const auto& charts = chartDefinitions();
    std::vector<std::string> names;
    std::ranges::transform(charts, std::back_inserter(names), &ChartDefinition::name);
    const auto kindHelp = joined(names, ", ") + " (models).";
    const Arguments arguments(
        words,
        "Draws a chart for a 16:9 slide from anything that report reads. A chart of one run shows the last; "
        "a comparison without a baseline takes the first.",
        "PATH...",
        {{{"kind", "kind", kindHelp.c_str()},
          {"o,output", "file", "The .png, .svg or .pdf file to write."},
          {"order", "order", "For layers: time or heaviest (time)."},
          {"colour", "by",
           "For layers: kind, placement or efficiency (kind). For graph: time, placement, limit or change (time; with "
           "--baseline, change)."},
          {"theme", "theme", "light, dark or transparent (light)."},
          {"width", "pixels", "Of a PNG or SVG, from 320 to 3840 (1920)."},
          {"title", "text", "In place of the title that states the finding."}},
         inputOptions(),
         velaOptions()});
    const auto chart = std::ranges::find(charts, arguments.choice("kind", names), &ChartDefinition::name);
    const bool isGraph = chart->kind == ChartKind::Graph;
    const auto flame = isGraph ? FlameOptions{} : flameOptionsFrom(arguments);
    const auto graphColour = isGraph ? graphColourFrom(arguments) : GraphColour::Time;
    const auto theme = arguments.choice("theme", {"light", "dark", "transparent"});
    const ChartExport options{.theme = theme == "dark" ? Theme::dark() : Theme::light(),
                              .isTransparent = theme == "transparent",
                              .width =
                                  arguments.wholeNumber("width", {narrowestExport, widestExport}, ChartExport{}.width)};
    const Path output = arguments.required("output");
    checkChartPath(output);
    checkOutput(arguments);

    const auto input = readInput(arguments);
    auto figure = chart->kind == ChartKind::BeforeAfter ? drawTraces(input, arguments.operands().size() > 1)
                                                        : drawReport(*chart, input, flame, graphColour);
    if (arguments.has("title"))
        figure.title = arguments.text("title");
    exportChart(figure, options, output);
    return input.hadProblems ? badInput : done;
}

} // namespace npuscope::cli
