#include "app/cli/commands.h"

#include "app/cli/report_input.h"
#include "app/cli/vela_options.h"
#include "core/analysis/compare/comparison.h"
#include "core/figures/application_figures.h"
#include "core/figures/comparison_figures.h"
#include "core/figures/efficiency_figures.h"
#include "core/figures/frame_figure.h"
#include "core/figures/latency_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/memory_figures.h"
#include "core/figures/pipeline_figures.h"
#include "core/figures/system_figures.h"
#include "core/text/strings.h"
#include "ui/charts/image_export.h"

namespace npuscope::cli {
namespace {

/// The last run that gives a chart, or failing that the last of all, whose figure says why not.
template <typename MakeFigure>
Figure figureOfOne(const Results& results, MakeFigure make)
{
    for (auto result = results.rbegin(); result != results.rend(); ++result) {
        if (auto figure = make(*result); !figure.isEmpty())
            return figure;
    }
    return make(results.back());
}

using ChartKinds = std::vector<std::pair<std::string, std::function<Figure(const Input&, const FlameOptions&)>>>;

ChartKinds chartKinds()
{
    const auto ofAll = [](auto make) {
        return [make](const Input& input, const FlameOptions&) { return make(input.report.results); };
    };
    const auto ofOne = [](auto make) {
        return [make](const Input& input, const FlameOptions&) { return figureOfOne(input.report.results, make); };
    };
    const auto ofSystem = [&](SystemSeries::Kind kind) {
        return ofOne([kind](const ResultPtr& result) { return systemFigure(result, kind); });
    };
    const auto ofBaseline = [](auto make) {
        return [make](const Input& input, const FlameOptions&) {
            const auto& report = input.report;
            return make(report.baseline ? report.baseline : report.results.front(), report.results);
        };
    };
    const auto ofFrame = [](auto make) {
        return [make](const Input& input, const FlameOptions&) {
            const auto& report = input.report;
            return make(report.frame ? *report.frame : analyseFrame(defaultFrame(report.results), report.results),
                        input);
        };
    };
    return {{"models", ofAll(modelsFigure)},
            {"latency", ofOne(samplesFigure)},
            {"histogram", ofOne(histogramFigure)},
            {"layers",
             [](const Input& input, const FlameOptions& flame) {
                 return figureOfOne(input.report.results,
                                    [&](const ResultPtr& result) { return layersFigure(result, flame); });
             }},
            {"top-layers", ofOne(topLayersFigure)},
            {"axi", ofAll(axiRatioFigure)},
            {"traffic", ofAll(trafficFigure)},
            {"ddr", ofAll(systemDdrFigure)},
            {"layer-ddr", ofOne(layerDdrFigure)},
            {"stalls", ofOne(stallsFigure)},
            {"roofline", ofAll([](const Results& results) { return rooflineFigure(results, results.back()); })},
            {"estimate", ofOne(estimateFigure)},
            {"accuracy", ofAll(accuracyFigure)},
            {"compare", ofBaseline([](const ResultPtr& baseline, const Results& results) {
                 return comparisonFigure(comparisonsWith(baseline, results));
             })},
            {"compare-layers", ofBaseline([](const ResultPtr& baseline, const Results& results) {
                 return differenceFlameFigure(compare(baseline, results.back()));
             })},
            {"frame", ofFrame([](const FrameTime& frame, const Input&) { return frameFigure(frame); })},
            {"frames", ofFrame([](const FrameTime& frame, const Input& input) {
                 return frameStripFigure(frame, input.frameChoice);
             })},
            {"timeline", ofFrame([](const FrameTime& frame, const Input& input) {
                 return timelineFigure(frame, input.frameChoice);
             })},
            {"what-if", ofFrame([](const FrameTime& frame, const Input& input) {
                 return whatIfFigure(frame, input.report.whatIf.value_or(frame));
             })},
            {"threads", ofOne(threadsFigure)},
            {"pacing", ofOne(pacingFigure)},
            {"load", ofSystem(SystemSeries::Kind::Load)},
            {"bandwidth", ofSystem(SystemSeries::Kind::Bandwidth)},
            {"temperature", ofSystem(SystemSeries::Kind::Temperature)},
            {"clocks", ofSystem(SystemSeries::Kind::Clock)}};
}

} // namespace

int chartCommand(const QStringList& words)
{
    const auto kinds = chartKinds();
    std::vector<std::string> names;
    std::ranges::transform(kinds, std::back_inserter(names), &ChartKinds::value_type::first);
    const auto kindHelp = joined(names, ", ") + " (models).";
    const Arguments arguments(
        words,
        "Draws a chart for a 16:9 slide from anything that report reads. A chart of one run shows the last; "
        "a comparison without a baseline takes the first.",
        "PATH...",
        {{{"kind", "kind", kindHelp.c_str()},
          {"o,output", "file", "The .png, .svg or .pdf file to write."},
          {"order", "order", "For layers: time or heaviest (time)."},
          {"colour", "by", "For layers: kind, placement or efficiency (kind)."},
          {"theme", "theme", "light, dark or transparent (light)."},
          {"width", "pixels", "Of a PNG or SVG, from 320 to 3840 (1920)."},
          {"title", "text", "In place of the title that states the finding."}},
         inputOptions(),
         velaOptions()});
    const auto kind = std::ranges::find(kinds, arguments.choice("kind", names), &ChartKinds::value_type::first);
    const auto colour = arguments.choice("colour", {"kind", "placement", "efficiency"});
    const FlameOptions flame{arguments.choice("order", {"time", "heaviest"}) == "time" ? FlameOrder::Time
                                                                                       : FlameOrder::HeaviestFirst,
                             colour == "kind"            ? FlameColour::Kind
                                 : colour == "placement" ? FlameColour::Placement
                                                         : FlameColour::Efficiency};
    const auto theme = arguments.choice("theme", {"light", "dark", "transparent"});
    const ChartExport options{.theme = theme == "dark" ? Theme::dark() : Theme::light(),
                              .isTransparent = theme == "transparent",
                              .width =
                                  arguments.wholeNumber("width", narrowestExport, widestExport, ChartExport{}.width)};
    const Path output = arguments.required("output");
    checkChartPath(output);
    checkOutput(arguments);

    const auto input = readInput(arguments);
    auto figure = kind->second(input, flame);
    if (arguments.has("title"))
        figure.title = arguments.text("title");
    exportChart(figure, options, output);
    return input.hadProblems ? badInput : done;
}

} // namespace npuscope::cli
