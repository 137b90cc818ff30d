#include "app/cli/report_input.h"

#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/accelerators/accelerator.h"
#include "core/analysis/application/what_if.h"
#include "core/run/counter_set.h"
#include "core/session/analyse.h"
#include "core/session/fold.h"
#include "core/session/opened_results.h"
#include "core/session/output_guard.h"
#include "core/store/workspace.h"
#include "core/text/strings.h"
#include "remote/jobs/estimate_job.h"

namespace npuscope::cli {
namespace {

SuppliedFacts suppliedFactsFrom(const Arguments& arguments)
{
    SuppliedFacts supplied{.clockHz = arguments.number("clock-hz", 1e6, 1e11),
                           .frameSource = arguments.has("source") ? arguments.choice("source", {"camera", "file"}) : "",
                           .sourceFps = arguments.number("source-fps", 0.001, 1e6)};
    if (arguments.has("events"))
        supplied.events = selectableCounters().parse(arguments.text("events"));
    return supplied;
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

/// The chosen model's latest trace, or else the latest of all; null without any.
ResultPtr traceFrom(const Arguments& arguments, Results results)
{
    std::erase_if(results, [](const ResultPtr& result) { return !result->application; });
    std::ranges::stable_sort(results, {}, [&](const ResultPtr& result) {
        return std::pair(isChosen(arguments, result->name), result->started);
    });
    return results.empty() ? nullptr : results.back();
}

std::vector<StageChange> changesFrom(const Arguments& arguments)
{
    std::vector<StageChange> changes;
    std::ranges::transform(arguments.texts("what-if"), std::back_inserter(changes), parseStageChange);
    return changes;
}

/// Reads the runs of other models than the chosen one that addFrame() rests on.
void needRunsOfFrame(OpenedResults& opened, const Arguments& arguments,
                     const std::optional<FrameDescription>& described)
{
    const auto everything = [](const Run&) { return true; };
    std::vector<std::string> required;
    std::vector<std::string> traced;
    const auto trace = arguments.has("frame") ? nullptr : traceFrom(arguments, opened.results());
    if (trace) {
        for (const auto& stage : trace->application->stages) {
            if (stage.kind == CallKind::Model)
                traced.push_back(Path(stage.modelPath).stem());
        }
    } else if (described) {
        std::ranges::transform(described->stages, std::back_inserter(required), &FrameStage::model);
    } else if (arguments.has("target-fps") || arguments.has("what-if")) {
        opened.need(everything);
    }
    std::ranges::transform(changesFrom(arguments), std::back_inserter(required), &StageChange::model);
    std::erase(required, "");
    opened.needModels(traced);
    opened.needModels(required);
    // The complaint about a missing model lists all that there are.
    const auto results = opened.results();
    if (std::ranges::any_of(required, [&](const std::string& model) { return !findResult(model, results); }))
        opened.need(everything);
}

/// A frame file comes first, then the latest trace, then the frame that a workspace or a summary describes.
void addFrame(Input& input, const Arguments& arguments, const std::optional<FrameDescription>& described)
{
    auto& report = input.report;
    const auto& results = report.results;
    input.frameChoice = frameChoiceFrom(arguments);
    const auto trace = traceFrom(arguments, results);
    const auto targetFps = arguments.number("target-fps", 0.001, 1e6);
    if (trace && !arguments.has("frame")) {
        if (const auto& group = input.frameChoice.group;
            !group.empty() && std::ranges::count(trace->application->groups, group, &FrameGroup::label) == 0)
            throw arguments.usageError("No group of frames is called \"" + group + "\".");
        report.frame = tracedFrame(trace, input.frameChoice,
                                   targetFps.value_or(described.value_or(FrameDescription{}).targetFps), results);
    } else if (described || targetFps || arguments.has("what-if")) {
        auto description = described ? *described : defaultFrame(results);
        description.targetFps = targetFps.value_or(description.targetFps);
        report.frame = analyseFrame(description, results);
    }
    if (arguments.has("frame"))
        refuseErrors(*report.frame);

    if (const auto changes = changesFrom(arguments); !changes.empty())
        refuseErrors(report.whatIf.emplace(supposeFrame(*report.frame, changes, results)));
}

ResultPtr baselineFrom(const Arguments& arguments, const std::vector<Path>& paths, OpenedResults& all)
{
    if (arguments.has("baseline")) {
        const auto opened = openPaths({arguments.text("baseline")});
        if (opened.runs.size() != 1)
            throw opened.problems.empty()
                ? arguments.usageError("--baseline takes one run, which " + arguments.text("baseline") + " is not.")
                : BadInput(opened.problems[0]);
        return analyse(opened.runs[0].run);
    }
    const auto workspace = std::ranges::find_if(paths, isWorkspace);
    if (workspace == paths.end())
        return nullptr;
    const auto id = loadWorkspace(*workspace).baselineRun;
    all.need([&](const Run& run) { return run.id == id; });
    const auto results = all.results();
    const auto pinned = std::ranges::find(results, id, &Result::id);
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

void checkOutput(const Arguments& arguments)
{
    std::vector<Path> inputs(arguments.operands().begin(), arguments.operands().end());
    for (const auto* option : {"frame", "layer-info", "baseline"})
        std::ranges::copy(arguments.texts(option), std::back_inserter(inputs));
    checkOutputIsNoInput(arguments.text("output"), inputs);
}

Input readInput(const Arguments& arguments)
{
    const std::vector<Path> paths(arguments.operands().begin(), arguments.operands().end());
    const auto supplied = suppliedFactsFrom(arguments);
    const auto chosen = arguments.has("model") ? std::optional(arguments.text("model")) : std::nullopt;
    auto [runs, models, problems] = openPaths(paths, supplied, {.model = chosen});
    applyLayerInfo(arguments, runs);
    const bool hasRuns = !runs.empty();
    OpenedResults opened(std::move(runs), supplied);
    // A model that merely lies in a folder beside its runs is not what was asked about.
    Results ofModels;
    for (const auto& model : models) {
        try {
            if (!hasRuns || std::ranges::count(paths, model) > 0)
                ofModels.push_back(analyse(describeModelFile(model)));
        } catch (const BadInput& failure) {
            problems.push_back(failure.problem());
        }
    }
    if (!hasRuns && ofModels.empty() && !problems.empty()) {
        std::for_each(problems.begin(), problems.end() - 1,
                      [](const Problem& problem) { complain(problem.message()); });
        throw BadInput(problems.back());
    }
    for (const auto& problem : problems)
        complain(problem.message());

    // Of all runs, only those imported from a report describe a frame.
    opened.need([](const Run& run) { return run.source == RunSource::Report; });
    if (const auto trace = traceFrom(arguments, opened.results()); !trace || !isChosen(arguments, trace->name))
        opened.needLatestTrace();
    const auto described = frameFrom(arguments, paths, opened.results());
    needRunsOfFrame(opened, arguments, described);

    Input input;
    input.report.baseline = baselineFrom(arguments, paths, opened);
    for (const auto& problem : opened.problems())
        complain(problem.message());
    input.hadProblems = !problems.empty() || !opened.problems().empty();
    auto& results = input.report.results;
    results = opened.results();
    results.insert(results.end(), ofModels.begin(), ofModels.end());
    addFrame(input, arguments, described);
    // Last, because the frame needs all the models.
    std::erase_if(results, [&](const ResultPtr& result) { return !isChosen(arguments, result->name); });
    if (results.empty())
        throw BadInput("no-such-model", "No run has the model name \"" + arguments.text("model") + "\".",
                       "npuscope-cli report lists the names.");
    return input;
}

} // namespace npuscope::cli
