#include "app/cli/commands.h"

#include "app/cli/board_options.h"
#include "app/cli/report_input.h"
#include "app/cli/run_outcome.h"
#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/figures/captions.h"
#include "core/session/analyse.h"
#include "core/session/make_report.h"
#include "core/session/run_file.h"
#include "core/text/strings.h"
#include "remote/jobs/tune_job.h"

#include <algorithm>

namespace npuscope::cli {
namespace {

std::vector<std::string> listedItems(const Arguments& arguments, const char* option)
{
    std::vector<std::string> items;
    for (const auto& list : arguments.texts(option)) {
        for (const auto item : split(list, ','))
            items.emplace_back(trimmed(item));
    }
    if (std::ranges::count(items, "") > 0)
        throw arguments.usageError(std::string("--") + option + " has an empty name.");
    return items;
}

ChangeChoice changeChoiceFrom(const Arguments& arguments)
{
    ChangeChoice choice{listedItems(arguments, "try"), listedItems(arguments, "keep-outputs")};
    const std::vector<std::string> known(variant_id::all.begin(), variant_id::all.end());
    for (const auto& id : choice.ids) {
        if (std::ranges::count(known, id) == 0)
            throw arguments.usageError("--try takes " + joined(known, ", ") + ", not \"" + printable(id) + "\".");
    }
    if (!choice.keptOutputs.empty() && !choice.wants(variant_id::keepOutputs) && !choice.wants(variant_id::combined))
        throw arguments.usageError("--keep-outputs has no effect unless --try has keep-outputs or combined.");
    return choice;
}

RunSettings tuningSettingsFrom(const Arguments& arguments)
{
    if (arguments.has("board") && arguments.has("target"))
        throw arguments.usageError("Give only one of --target and --board.");
    arguments.choice("target", {estimateTarget().estimatedChip()});
    for (const auto* option : {"runs", "threads"}) {
        if (arguments.has(option) && !arguments.has("board"))
            throw arguments.usageError(std::string("--") + option + " needs --board: a prediction runs nothing.");
    }
    RunSettings settings{.vela = velaSettingsFrom(arguments)};
    settings.runs = arguments.wholeNumber("runs", setting_limits::runs, settings.runs);
    settings.threads = arguments.wholeNumber("threads", setting_limits::threads, settings.threads);
    settings.inputFiles = arguments.texts("input");
    for (const auto& file : settings.inputFiles) {
        if (std::error_code error; !std::filesystem::exists(file, error))
            throw BadInput("bad-input-file", printable(file) + " does not exist.", "Check the path given to --input.");
    }
    return settings;
}

/// The trace or the description that `--frame` names, which is read before any work is spent.
ReportRequest userFrameFrom(const Arguments& arguments)
{
    if (!arguments.has("frame"))
        return {};
    const auto file = arguments.text("frame");
    if (Path(file).extension() != ".npus")
        return {.description = readFrameFile(file)};
    auto trace = analyse(readRunFile(file));
    if (!trace->application)
        throw arguments.usageError("--frame takes a frame description or the trace of an application, which "
                                   + printable(file) + " is not.");
    return {.results = {std::move(trace)}};
}

/// In the order in which the models were named, and also for those that have no variant.
std::vector<Tuning> tuningsInOrder(const TuneRequest& request, const Results& results, const FrameTime* frame)
{
    const auto ranked = tuningsOf(results, frame);
    std::vector<Tuning> tunings;
    for (const auto& model : request.runs.models) {
        const auto original = std::ranges::find(results, model.name, &Result::name);
        if (original == results.end())
            continue;
        const auto* tuning = tuningFor(**original, ranked);
        tunings.push_back(tuning ? *tuning : Tuning{*original});
    }
    return tunings;
}

std::string tuningText(const std::vector<Tuning>& tunings, const VariantFilesByRun& files)
{
    std::vector<std::string> sections;
    Results timed;
    for (const auto& tuning : tunings) {
        sections.push_back(printable(tuning.original->name) + "\n\n" + describeTuning(tuning, files));
        if (tuning.original->headlineTime())
            timed.push_back(tuning.original);
    }
    if (!timed.empty())
        sections.push_back("  " + printable(footerFor(timed)) + "\n");
    return joined(sections, "\n");
}

/// A variant that is refused, fails or differs is a result of the trial, and no failure of the command.
int tuningStatus(const std::vector<Tuning>& tunings, bool wasStopped)
{
    bool anyFailed = wasStopped;
    bool anyBadInput = false;
    for (const auto& tuning : tunings) {
        const auto& original = *tuning.original;
        for (const auto& finding : original.findings) {
            if (finding.severity != Severity::Info)
                complain(original.name + ": " + finding.message);
        }
        for (const auto& priced : tuning.variants) {
            if (!priced.variant.areOutputsEqual.value_or(true))
                complain(priced.run->name + ": " + priced.variant.outputCheck);
        }
        if (original.status != RunStatus::Complete)
            (original.hasBadInput ? anyBadInput : anyFailed) = true;
    }
    if (anyFailed)
        return failed;
    return anyBadInput ? badInput : done;
}

} // namespace

int tuneCommand(const QStringList& words)
{
    const Arguments arguments(
        words,
        "Makes variants of TFLite models, predicts or measures each, and ranks them by the time that they save. The "
        "originals are never changed. Ctrl+C stops and keeps what has been priced.",
        "MODEL...",
        {{{"out", "folder", "Where the run files go, and in its variants folder the rewritten and compiled models."},
          {"target", "chip", "Predict for imx93, which is the default without --board."},
          {"try", "list", "Any of int8-io, keep-outputs, activation, input-size, vela-core, combined (all)."},
          {"keep-outputs", "list", "The outputs that your application uses; otherwise each is priced."},
          {"input", "file", "Your own input or a folder of them, as for run. Outputs are checked on it too."},
          {"frame", "file", "A frame description or a trace's run file, for the time saved in a frame."},
          {"format", "format", "text or json (text)."},
          {"runs", "n", "On a board, timed inferences of each variant (200)."},
          {"threads", "n", "On a board, CPU threads (1)."}},
         boardOptions(),
         velaOptions()});
    const bool wantsJson = arguments.choice("format", {"text", "json"}) == "json";
    const Path folder = arguments.required("out");
    const TuneRequest request{.runs = {.models = modelsNamedBy(arguments.operands()),
                                       .settings = tuningSettingsFrom(arguments),
                                       .folder = folder},
                              .changes = changeChoiceFrom(arguments),
                              .variantsFolder = folder / "variants"};
    auto frameRequest = userFrameFrom(arguments);
    makeFolder(folder);

    TuneOutcome outcome;
    bool wasStopped = false;
    {
        const TerminalJob job;
        auto board =
            arguments.has("board") ? connectToBoard(arguments, job.context) : Board(estimateTarget(), {}, job.context);
        outcome = tune(board, request, job.context);
        wasStopped = job.context.stop.stop_requested();
    }
    std::optional<FrameTime> frame;
    if (arguments.has("frame")) {
        frameRequest.results.insert(frameRequest.results.end(), outcome.results.begin(), outcome.results.end());
        frame = frameOf(frameRequest);
    }
    const auto tunings = tuningsInOrder(request, outcome.results, frame ? &*frame : nullptr);
    deliver(wantsJson ? writeTuningJson(tunings, outcome.files) : tuningText(tunings, outcome.files));
    if (wasStopped)
        complain("Stopped before every change was tried.");
    return tuningStatus(tunings, wasStopped);
}

} // namespace npuscope::cli
