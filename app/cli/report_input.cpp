#include "app/cli/report_input.h"

#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/model/pmu_events.h"
#include "core/store/open_path.h"
#include "core/store/workspace.h"
#include "core/text/strings.h"
#include "remote/jobs/estimate_job.h"

namespace npuscope::cli {
namespace {

Stated statedFrom(const Arguments& arguments)
{
    Stated stated{.clockHz = arguments.number("clock-hz", 1e6, 1e11)};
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

    if (const auto frame = frameFrom(arguments, paths, results)) {
        input.report.frame = analyseFrame(*frame, results);
        for (const auto& finding : input.report.frame->findings) {
            if (finding.severity == Severity::Error && arguments.has("frame"))
                throw BadInput(finding.id, finding.message, "");
        }
    }
    // Last, because the frame needs all the models.
    std::erase_if(results, [&](const ResultPtr& result) { return !isChosen(arguments, result->name); });
    if (results.empty())
        throw BadInput("no-such-model", "No run has the model name \"" + arguments.text("model") + "\".",
                       "npuscope-cli report lists the names.");
    return input;
}

} // namespace npuscope::cli
