#include "app/cli/report_input.h"

#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/accelerators/accelerator.h"
#include "core/run/counter_set.h"
#include "core/session/analyse.h"
#include "core/session/fold.h"
#include "core/session/make_report.h"
#include "core/session/opened_results.h"
#include "core/session/output_guard.h"
#include "core/store/workspace.h"
#include "core/text/strings.h"
#include "remote/jobs/estimate_job.h"

namespace npuscope::cli {
namespace {

SuppliedFacts suppliedFactsFrom(const Arguments& arguments)
{
    SuppliedFacts supplied{.clockHz = arguments.number("clock-hz", setting_limits::npuClockHz),
                           .frameSource = arguments.has("source") ? arguments.choice("source", {"camera", "file"}) : "",
                           .sourceFps = arguments.number("source-fps", setting_limits::rate)};
    if (arguments.has("events"))
        supplied.events = selectableCounters().parse(arguments.text("events"));
    return supplied;
}

bool isChosen(const Arguments& arguments, const std::string& model)
{
    return model == arguments.text("model", model);
}

FrameChoice frameChoiceFrom(const Arguments& arguments)
{
    using Statistic = FrameChoice::Statistic;
    if (const auto number = parseCount(arguments.text("frame-stat")); number > 0U)
        return {Statistic::One, *number - 1};
    FrameChoice choice{.group = arguments.text("frame-group")};
    const auto name = arguments.choice("frame-stat", {"mean", "median", "p95"});
    if (name == "median")
        choice.statistic = Statistic::Median;
    if (name == "p95")
        choice.statistic = Statistic::P95;
    return choice;
}

ResultPtr readBaseline(const Arguments& arguments)
{
    const auto opened = openPaths({arguments.text("baseline")});
    if (opened.runs.size() == 1)
        return analyse(opened.runs[0].run);
    if (!opened.problems.empty())
        throw BadInput(opened.problems[0]);
    throw arguments.usageError("--baseline takes one run, which " + arguments.text("baseline") + " is not.");
}

/// What the first workspace among the paths records; without one, the frame that an imported summary describes.
ReportRequest recordedChoices(const std::vector<Path>& paths, OpenedResults& opened)
{
    if (const auto workspace = std::ranges::find_if(paths, isWorkspace); workspace != paths.end())
        return requestFor(loadWorkspace(*workspace));
    opened.need([](const Run& run) { return run.source == RunSource::Report; });
    for (const auto& result : opened.results()) {
        if (result->frame)
            return {.description = result->frame};
    }
    return {};
}

/// The latest trace that bears the name given with `--model`, or null.
ResultPtr traceOfChosenModel(const Arguments& arguments, Results results)
{
    if (!arguments.has("model"))
        return nullptr;
    std::erase_if(results, [&](const ResultPtr& result) { return !isChosen(arguments, result->name); });
    return traceOf({.results = std::move(results)});
}

/// An option takes the place of what is recorded.
void applyOptions(ReportRequest& request, const Arguments& arguments, const Results& results)
{
    request.frameChoice = frameChoiceFrom(arguments);
    request.targetFps = arguments.number("target-fps", setting_limits::rate);
    std::ranges::transform(arguments.texts("what-if"), std::back_inserter(request.changes), parseStageChange);
    if (!request.changes.empty()) {
        request.savedChanges.clear();
        request.savedChangesByTrace.clear();
    }
    if (arguments.has("frame-stat") || arguments.has("frame-group"))
        request.prefersDescription = false;
    if (const auto trace = traceOfChosenModel(arguments, results)) {
        request.tracedRun = trace->id;
        request.prefersDescription = false;
    }
    if (arguments.has("frame")) {
        request.description = readFrameFile(arguments.text("frame"));
        request.prefersDescription = true;
        request.savedChanges.clear();
        for (const auto& stage : request.description->stages)
            request.samples.erase(stage.model);
    }
    if (arguments.has("baseline"))
        request.baseline = readBaseline(arguments);
}

void refuseErrors(const std::optional<FrameTime>& frame)
{
    if (!frame)
        return;
    for (const auto& finding : frame->findings) {
        if (finding.severity == Severity::Error)
            throw BadInput(finding.id, finding.message, "");
    }
}

/// Throws BadInput for an option that names something which the frame does not have.
void checkFrameOptions(const Arguments& arguments, const ReportRequest& request, const Report& report)
{
    const auto& group = request.frameChoice.group;
    if (const auto trace = traceOf(request);
        trace && !group.empty() && std::ranges::count(trace->application->groups, group, &FrameGroup::label) == 0)
        throw arguments.usageError("No group of frames is called \"" + group + "\".");
    if (arguments.has("frame"))
        refuseErrors(report.frame);
    if (arguments.has("what-if"))
        refuseErrors(report.whatIf);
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
        {"what-if", "stage:change",
         "Suppose ms=, calls=, every= or model= for a stage; by default a workspace's changes. Repeatable."},
        {"baseline", "run", "A run file to compare the others with; by default a workspace's pinned one."},
        {"model", "name", "Only this model's runs."},
    };
    return options;
}

FrameDescription readFrameFile(const std::string& file)
{
    const auto text = plainText(readFile(file));
    try {
        return frameFromJson(Json::parse(text));
    } catch (const BadInput& failure) {
        throw BadInput(failure.problem().code, file + ": " + failure.problem().cause, failure.problem().remedy);
    }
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
    // A variant's name starts with its model's.
    if (chosen)
        opened.need([&](const Run& run) { return run.name.starts_with(*chosen + ": "); });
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

    auto request = recordedChoices(paths, opened);
    applyOptions(request, arguments, opened.results());
    opened.needRunsOf(request);
    for (const auto& problem : opened.problems())
        complain(problem.message());
    request.results = opened.results();
    request.results.insert(request.results.end(), ofModels.begin(), ofModels.end());
    auto& listed = request.listed.emplace(request.results);
    std::erase_if(listed, [&](const ResultPtr& result) {
        return !isChosen(arguments, result->name) && !(result->variant && isChosen(arguments, result->variant->model));
    });
    if (listed.empty())
        throw BadInput("no-such-model", "No run has the model name \"" + arguments.text("model") + "\".",
                       "npuscope-cli report lists the names.");

    Input input{.report = makeReport(request),
                .frameChoice = request.frameChoice,
                .hadProblems = !problems.empty() || !opened.problems().empty()};
    checkFrameOptions(arguments, request, input.report);
    request.results = listed;
    input.chartedFrame = input.report.frame ? *input.report.frame : frameOf(request);
    return input;
}

} // namespace npuscope::cli
