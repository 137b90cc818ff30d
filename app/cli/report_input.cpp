#include "app/cli/report_input.h"

#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/analysis/what_if.h"
#include "core/model/pmu_events.h"
#include "core/store/open_path.h"
#include "core/store/workspace.h"
#include "core/text/strings.h"
#include "remote/jobs/estimate_job.h"

namespace npuscope::cli {
namespace {

Stated statedFrom(const Arguments& arguments)
{
    Stated stated{.clockHz = arguments.number("clock-hz", 1e6, 1e11),
                  .frameSource = arguments.has("source") ? arguments.choice("source", {"camera", "file"}) : "",
                  .sourceFps = arguments.number("source-fps", 0.001, 1e6)};
    if (arguments.has("events"))
        stated.events = pmu::parseEvents(arguments.text("events"));
    return stated;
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

bool isChosen(const Arguments& arguments, const std::string& model)
{
    return model == arguments.text("model", model);
}

FrameChoice frameChoiceFrom(const Arguments& arguments)
{
    using Statistic = FrameChoice::Statistic;
    FrameChoice choice{.group = arguments.text("frame-group")};
    if (const auto number = parseCount(arguments.text("frame-stat")); number > 0U)
        return {Statistic::One, *number - 1};
    const auto name = arguments.choice("frame-stat", {"mean", "median", "p95"});
    choice.statistic = name == "mean" ? Statistic::Mean : name == "median" ? Statistic::Median : Statistic::P95;
    return choice;
}

void refuseErrors(const FrameTime& frame)
{
    for (const auto& finding : frame.findings) {
        if (finding.severity == Severity::Error)
            throw BadInput(finding.id, finding.message, "");
    }
}

/// A frame file comes first, then the latest trace, then the frame that a workspace or a summary describes.
void addFrame(Input& input, const Arguments& arguments, const std::vector<Path>& paths)
{
    auto& report = input.report;
    const auto& results = report.results;
    input.frameChoice = frameChoiceFrom(arguments);
    auto traces = results;
    std::erase_if(traces, [](const ResultPtr& result) { return !result->application; });
    std::ranges::stable_sort(traces, {}, [&](const ResultPtr& result) {
        return std::pair(isChosen(arguments, result->name), result->started);
    });
    const auto described = frameFrom(arguments, paths, results);
    const auto targetFps = arguments.number("target-fps", 0.001, 1e6);
    if (!traces.empty() && !arguments.has("frame")) {
        if (const auto& group = input.frameChoice.group;
            !group.empty() && std::ranges::count(traces.back()->application->groups, group, &FrameGroup::label) == 0)
            throw arguments.usageError("No group of frames is called \"" + group + "\".");
        report.frame = tracedFrame(traces.back(), input.frameChoice,
                                   targetFps.value_or(described.value_or(FrameDescription{}).targetFps), results);
    } else if (described || targetFps || arguments.has("what-if")) {
        auto description = described ? *described : defaultFrame(results);
        description.targetFps = targetFps.value_or(description.targetFps);
        report.frame = analyseFrame(description, results);
    }
    if (arguments.has("frame"))
        refuseErrors(*report.frame);

    std::vector<StageChange> changes;
    std::ranges::transform(arguments.texts("what-if"), std::back_inserter(changes), parseStageChange);
    if (!changes.empty())
        refuseErrors(report.whatIf.emplace(supposeFrame(*report.frame, changes, results)));
}

ResultPtr baselineFrom(const Arguments& arguments, const std::vector<Path>& paths, const Results& results)
{
    if (arguments.has("baseline")) {
        const auto opened = openPaths({arguments.text("baseline")});
        if (opened.runs.size() != 1)
            throw opened.problems.empty() ? arguments.usageError("--baseline takes one run.")
                                          : BadInput(opened.problems[0]);
        return analyse(opened.runs[0].run);
    }
    const auto workspace = std::ranges::find_if(paths, isWorkspace);
    const auto pinned = workspace == paths.end()
        ? results.end()
        : std::ranges::find(results, loadWorkspace(*workspace).baselineRun, &Result::id);
    return pinned == results.end() ? nullptr : *pinned;
}

void applyLayerInfo(const Arguments& arguments, std::vector<OpenedRun>& runs)
{
    if (!arguments.has("layer-info"))
        return;
    const TerminalJob job;
    std::optional<Board> host;
    const auto connectOnce = [&]() -> Board& {
        return host ? *host : host.emplace(estimateTarget(), SshOptions{}, job.context);
    };
    for (auto& opened : runs) {
        if (!isChosen(arguments, opened.run.name))
            continue;
        for (const auto& file : arguments.texts("layer-info")) {
            for (const auto& event :
                 nameLayers(connectOnce, opened.run, file, velaSettingsFrom(arguments), job.context))
                fold(opened.run, event);
        }
    }
}

} // namespace

const std::vector<Option>& inputOptions()
{
    static const std::vector<Option> options{
        {"frame", "file", "A frame description, for the time per frame."},
        {"events", "list", "The PMU events that a log or summary counted, in order."},
        {"clock-hz", "hz", "The NPU clock, where it was not read from a board."},
        {"layer-info", "file",
         "Names layers: the original or compiled model, Vela's debug database, or TI's layer_info.txt or model folder. "
         "Repeatable."},
        {"source", "kind", "camera or file, for a trace that does not say where its frames came from."},
        {"source-fps", "fps", "The nominal rate of that source."},
        {"frame-stat", "which", "Of a traced application: mean, median, p95, or a frame's number (mean)."},
        {"frame-group", "models", "Only its frames that ran these models, as the report names them."},
        {"target-fps", "fps", "The rate that sets its budget (30)."},
        {"what-if", "stage:change", "Suppose ms=, calls=, every= or model= for a stage. Repeatable."},
        {"baseline", "run", "A run file to compare the others with; by default a workspace's pinned one."},
        {"model", "name", "Only this model's runs."},
    };
    return options;
}

Input readInput(const Arguments& arguments)
{
    const std::vector<Path> paths(arguments.operands().begin(), arguments.operands().end());
    auto opened = openPaths(paths, statedFrom(arguments));
    applyLayerInfo(arguments, opened.runs);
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

    addFrame(input, arguments, paths);
    input.report.baseline = baselineFrom(arguments, paths, results);
    // Last, because the frame needs all the models.
    std::erase_if(results, [&](const ResultPtr& result) { return !isChosen(arguments, result->name); });
    if (results.empty())
        throw BadInput("no-such-model", "No run has the model name \"" + arguments.text("model") + "\".",
                       "npuscope-cli report lists the names.");
    return input;
}

} // namespace npuscope::cli
