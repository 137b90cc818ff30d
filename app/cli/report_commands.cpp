#include "app/cli/commands.h"

#include "app/cli/report_input.h"
#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/events/limits.h"
#include "core/figures/application_figures.h"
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
            {"axi", ofAll(axiRatioFigure)},
            {"traffic", ofAll(trafficFigure)},
            {"ddr", ofAll(systemDdrFigure)},
            {"layer-ddr", ofOne(layerDdrFigure)},
            {"stalls", ofOne(stallsFigure)},
            {"roofline", ofAll([](const Results& results) { return rooflineFigure(results, results.back()); })},
            {"estimate", ofOne(estimateFigure)},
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

int reportCommand(const QStringList& words)
{
    const std::map<std::string, std::string (*)(const Report&)> writers{
        {"text", writeText}, {"json", writeJson}, {"csv", writeCsv}, {"mlia", writeMlia}};
    const Arguments arguments(
        words, "Reports on run files, models, delegate logs, PMU summaries, MLIA or Vela output, or folders of them.",
        "PATH...",
        {{{"format", "format", "text, json, csv or mlia (text)."},
          {"top", "n", "How many layers the text lists (12)."},
          {"o,output", "file", "Write here instead of to standard output."}},
         inputOptions(),
         velaOptions()});
    const auto format = arguments.choice("format", {"text", "json", "csv", "mlia"});
    const int top = arguments.wholeNumber("top", 1, limits::samples, static_cast<int>(Report{}.top));
    auto [report, frameChoice, hadProblems] = readInput(arguments);
    report.top = top;
    deliver(writers.at(format)(report), arguments.text("output"));
    return hadProblems ? badInput : done;
}

int chartCommand(const QStringList& words)
{
    const auto kinds = chartKinds();
    std::vector<std::string> names;
    std::ranges::transform(kinds, std::back_inserter(names), &ChartKinds::value_type::first);
    const auto kindHelp = joined(names, ", ") + " (models).";
    const Arguments arguments(
        words, "Draws a chart for a 16:9 slide from anything that report reads. A chart of one run shows the last.",
        "PATH...",
        {{{"kind", "kind", kindHelp.c_str()},
          {"o,output", "file", "The .png file to write."},
          {"order", "order", "For layers: time or heaviest (time)."},
          {"colour", "by", "For layers: kind, placement or efficiency (kind)."},
          {"theme", "theme", "light or dark (light)."}},
         inputOptions(),
         velaOptions()});
    const auto kind = std::ranges::find(kinds, arguments.choice("kind", names), &ChartKinds::value_type::first);
    const auto colour = arguments.choice("colour", {"kind", "placement", "efficiency"});
    const FlameOptions flame{arguments.choice("order", {"time", "heaviest"}) == "time" ? FlameOrder::Time
                                                                                       : FlameOrder::HeaviestFirst,
                             colour == "kind"            ? FlameColour::Kind
                                 : colour == "placement" ? FlameColour::Placement
                                                         : FlameColour::Efficiency};
    const auto theme = arguments.choice("theme", {"light", "dark"}) == "dark" ? Theme::dark() : Theme::light();
    const Path output = arguments.required("output");
    if (lowered(output.extension().string()) != ".png")
        throw arguments.usageError("Charts are written as PNG, so the file's name must end in .png.");

    const auto input = readInput(arguments);
    const auto figure = kind->second(input, flame);
    if (const auto* empty = std::get_if<NoChart>(&figure.chart))
        throw BadInput("nothing-to-draw", "There is nothing to draw.", empty->advice);
    savePng(renderSlide(figure, theme), output);
    return input.hadProblems ? badInput : done;
}

} // namespace npuscope::cli
