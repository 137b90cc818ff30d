#include "app/cli/commands.h"

#include "app/cli/terminal.h"
#include "core/figures/frame_figure.h"
#include "core/figures/latency_figures.h"
#include "core/figures/layers_figure.h"
#include "core/figures/memory_figures.h"
#include "core/model/pmu_events.h"
#include "core/store/open_path.h"
#include "core/store/workspace.h"
#include "core/text/strings.h"
#include "core/writers/report.h"
#include "ui/charts/image_export.h"

namespace npuscope::cli {
namespace {

const std::vector<Option>& inputOptions()
{
    static const std::vector<Option> options{
        {"frame", "file", "A frame description, for the time per frame."},
        {"events", "list", "The PMU events that a log or summary counted, in order."},
        {"clock-hz", "hz", "The NPU clock for a log or summary."},
    };
    return options;
}

struct Input {
    Report report;
    /// Some file could not be read; the others are in the report.
    bool hadProblems = false;
};

ImportOptions importOptionsFrom(const Arguments& arguments)
{
    ImportOptions options{.clockHz = arguments.number("clock-hz", 1e6, 1e11)};
    if (arguments.has("events"))
        options.events = pmu::parseEvents(arguments.text("events"));
    return options;
}

std::optional<FrameDescription> frameFrom(const Arguments& arguments, const std::vector<Path>& paths,
                                          const Results& results)
{
    if (arguments.has("frame")) {
        const auto text = plainText(readFile(arguments.text("frame")));
        try {
            return frameFromJson(Json::parse(text));
        } catch (const BadInput& failure) {
            throw BadInput(failure.problem().code, arguments.text("frame") + ": " + failure.problem().cause,
                           failure.problem().remedy);
        }
    }
    if (const auto workspace = std::ranges::find_if(paths, isWorkspace); workspace != paths.end())
        return loadWorkspace(*workspace).frame;
    const auto withFrame =
        std::ranges::find_if(results, [](const ResultPtr& result) { return result->frame.has_value(); });
    return withFrame == results.end() ? std::nullopt : (*withFrame)->frame;
}

Input readInput(const Arguments& arguments)
{
    const std::vector<Path> paths(arguments.operands().begin(), arguments.operands().end());
    auto opened = openPaths(paths, importOptionsFrom(arguments));
    Input input;
    auto& results = input.report.results;
    for (const auto& item : opened.runs)
        results.push_back(analyse(item.run));
    // A model that merely lies in a folder beside its runs is not what was asked about.
    for (const auto& model : opened.models) {
        try {
            if (opened.runs.empty() || std::ranges::count(paths, model) > 0)
                results.push_back(analyse(describeModelFile(model)));
        } catch (const BadInput& failure) {
            opened.problems.push_back(failure.problem());
        }
    }
    if (results.empty() && !opened.problems.empty()) {
        std::for_each(opened.problems.begin(), opened.problems.end() - 1,
                      [](const Problem& problem) { complain(problem.message()); });
        throw BadInput(opened.problems.back());
    }
    for (const auto& problem : opened.problems)
        complain(problem.message());
    input.hadProblems = !opened.problems.empty();

    if (const auto frame = frameFrom(arguments, paths, results)) {
        input.report.frame = analyseFrame(*frame, results);
        for (const auto& finding : input.report.frame->findings) {
            if (finding.severity == Severity::Error && arguments.has("frame"))
                throw BadInput(finding.id, finding.message, "");
        }
    }
    return input;
}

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
    const Arguments arguments(
        words, "Reports on run files, models, Ethos-U delegate logs, PMU summaries, or folders of them.", "PATH...",
        {{{"format", "format", "text, json or csv (text)."},
          {"o,output", "file", "Write here instead of to standard output."}},
         inputOptions()});
    const auto format = arguments.choice("format", {"text", "json", "csv"});
    const auto [report, hadProblems] = readInput(arguments);
    deliver(format == "json"      ? writeJson(report)
                : format == "csv" ? writeCsv(report)
                                  : writeText(report),
            arguments.text("output"));
    return hadProblems ? badInput : done;
}

int chartCommand(const QStringList& words)
{
    const Arguments arguments(words, "Draws a chart for a 16:9 slide from anything that report reads.", "PATH...",
                              {{{"kind", "kind", "models, latency, histogram, layers, axi, traffic or frame (models)."},
                                {"o,output", "file", "The .png file to write."},
                                {"model", "name", "Only this model. A chart of one run otherwise shows the last."},
                                {"order", "order", "For layers: time or heaviest (time)."},
                                {"theme", "theme", "light or dark (light)."}},
                               inputOptions()});
    const auto kind = arguments.choice("kind", {"models", "latency", "histogram", "layers", "axi", "traffic", "frame"});
    const FlameOptions flame{.order = arguments.choice("order", {"time", "heaviest"}) == "time"
                                 ? FlameOrder::Time
                                 : FlameOrder::HeaviestFirst};
    const auto theme = arguments.choice("theme", {"light", "dark"}) == "dark" ? Theme::dark() : Theme::light();
    const Path output = arguments.required("output");
    if (lowered(output.extension().string()) != ".png")
        throw arguments.usageError("Charts are written as PNG, so the file's name must end in .png.");

    auto [report, hadProblems] = readInput(arguments);
    if (arguments.has("model"))
        std::erase_if(report.results, [&](const ResultPtr& result) { return result->name != arguments.text("model"); });
    if (report.results.empty())
        throw BadInput("no-such-model", "No run has the model name \"" + arguments.text("model") + "\".",
                       "npuscope-cli report lists the names.");
    const auto figure = figureOf(kind, report, flame);
    if (const auto* empty = std::get_if<NoChart>(&figure.chart))
        throw BadInput("nothing-to-draw", "There is nothing to draw.", empty->advice);
    savePng(renderSlide(figure, theme), output);
    return hadProblems ? badInput : done;
}

} // namespace npuscope::cli
