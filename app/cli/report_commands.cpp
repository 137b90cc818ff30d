#include "app/cli/commands.h"

#include "app/cli/report_input.h"
#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/events/limits.h"
#include "core/figures/efficiency_figures.h"
#include "core/figures/frame_figure.h"
#include "core/figures/latency_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/memory_figures.h"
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

Figure figureOf(const std::string& kind, const Report& report, const FlameOptions& flame)
{
    const auto& results = report.results;
    if (kind == "latency")
        return figureOfOne(results, samplesFigure);
    if (kind == "histogram")
        return figureOfOne(results, histogramFigure);
    if (kind == "layers")
        return figureOfOne(results, [&](const ResultPtr& result) { return layersFigure(result, flame); });
    if (kind == "stalls")
        return figureOfOne(results, stallsFigure);
    if (kind == "estimate")
        return figureOfOne(results, estimateFigure);
    if (kind == "ddr")
        return systemDdrFigure(results);
    if (kind == "layer-ddr")
        return figureOfOne(results, layerDdrFigure);
    for (const auto& entry : {std::pair{"load", SystemSeries::Kind::Load},
                              {"bandwidth", SystemSeries::Kind::Bandwidth},
                              {"temperature", SystemSeries::Kind::Temperature},
                              {"clocks", SystemSeries::Kind::Clock}}) {
        if (kind == entry.first)
            return figureOfOne(results, [&](const ResultPtr& result) { return systemFigure(result, entry.second); });
    }
    if (kind == "roofline")
        return rooflineFigure(results, results.back());
    if (kind == "axi")
        return axiRatioFigure(results);
    if (kind == "traffic")
        return trafficFigure(results);
    if (kind == "frame")
        return frameFigure(report.frame ? *report.frame : analyseFrame(defaultFrame(results), results));
    return modelsFigure(results);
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
    auto [report, hadProblems] = readInput(arguments);
    report.top = top;
    deliver(writers.at(format)(report), arguments.text("output"));
    return hadProblems ? badInput : done;
}

int chartCommand(const QStringList& words)
{
    const Arguments arguments(
        words, "Draws a chart for a 16:9 slide from anything that report reads. A chart of one run shows the last.",
        "PATH...",
        {{{"kind", "kind",
           "models, latency, histogram, layers, axi, traffic, frame, stalls, roofline, estimate, ddr, layer-ddr, load, "
           "bandwidth, temperature or clocks (models)."},
          {"o,output", "file", "The .png file to write."},
          {"order", "order", "For layers: time or heaviest (time)."},
          {"colour", "by", "For layers: kind, placement or efficiency (kind)."},
          {"theme", "theme", "light or dark (light)."}},
         inputOptions(),
         velaOptions()});
    const auto kind =
        arguments.choice("kind",
                         {"models", "latency", "histogram", "layers", "axi", "traffic", "frame", "stalls", "roofline",
                          "estimate", "ddr", "layer-ddr", "load", "bandwidth", "temperature", "clocks"});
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

    const auto [report, hadProblems] = readInput(arguments);
    const auto figure = figureOf(kind, report, flame);
    if (const auto* empty = std::get_if<NoChart>(&figure.chart))
        throw BadInput("nothing-to-draw", "There is nothing to draw.", empty->advice);
    savePng(renderSlide(figure, theme), output);
    return hadProblems ? badInput : done;
}

} // namespace npuscope::cli
