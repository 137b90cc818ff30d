#include "app/cli/commands.h"

#include "app/cli/terminal.h"
#include "core/session/analyse.h"
#include "core/session/open_path.h"
#include "core/session/output_guard.h"
#include "core/session/run_file.h"
#include "core/text/strings.h"
#include "core/writers/comparison_report.h"

namespace npuscope::cli {
namespace {

/// Any unreadable file is refused: it could be the very run that a gate should have seen.
Results runsToCompare(const Path& path, const Arguments& arguments)
{
    const auto chosen = arguments.has("model") ? std::optional(arguments.text("model")) : std::nullopt;
    const auto opened = openPaths({path}, {}, {.model = chosen});
    if (!opened.problems.empty())
        throw BadInput(opened.problems.front());
    if (opened.runs.empty())
        throw BadInput("no-runs", path.string() + " holds no runs.", "Measure with npuscope-cli run --out DIR first.");
    Results results;
    for (const auto& item : opened.runs) {
        if (item.run.source != RunSource::System && item.run.name == arguments.text("model", item.run.name))
            results.push_back(analyse(item.run));
    }
    return results;
}

} // namespace

int compareCommand(const QStringList& words)
{
    const std::map<std::string, std::string (*)(const ComparisonReport&)> writers{
        {"text", writeComparisonText}, {"json", writeComparisonJson}, {"markdown", writeComparisonMarkdown}};
    const Arguments arguments(
        words, "Compares runs with a baseline. Folders are paired by model name, with the latest run of each.",
        "BASELINE CANDIDATE...",
        {{{"format", "format", "text, json or markdown (text)."},
          {"o,output", "file", "Write here instead of to standard output."},
          {"fail-over", "percent", "Exit with 3 when a model is slower by more than this, failed, or is missing."},
          {"model", "name", "Only this model's runs."}}});
    const auto format = arguments.choice("format", {"text", "json", "markdown"});
    ComparisonReport report{.failOver = arguments.number("fail-over", {0, 1e6})};
    const auto& paths = arguments.operands();
    if (paths.size() < 2)
        throw arguments.usageError("It takes a baseline and at least one run to compare with it.");

    checkOutputIsNoInput(arguments.text("output"), {paths.begin(), paths.end()});

    const auto baselines = runsToCompare(paths[0], arguments);
    std::vector<Results> candidateSets;
    for (std::size_t index = 1; index < paths.size(); ++index)
        candidateSets.push_back(runsToCompare(paths[index], arguments));
    report.runs = pairRuns(baselines, candidateSets);
    if (report.runs.comparisons.empty())
        throw BadInput("nothing-in-common",
                       arguments.has("model") ? "The model \"" + arguments.text("model") + "\" is not on both sides."
                                              : "The baseline has no model name in common with the other runs.",
                       "To compare models of different names, give two run files.");

    if (report.failOver)
        report.failures = gateFailures(report.runs, *report.failOver);
    deliver(writers.at(format)(report), arguments.text("output"));
    for (const auto& failure : report.failures)
        complain(failure);
    return report.failures.empty() ? done : gateFailed;
}

int noteCommand(const QStringList& words)
{
    const Arguments arguments(words, "Records in a run file what was tried. What is not given stays as it was.", "RUN",
                              {{{"lever", "text", "What was changed, such as \"16-bit head\"."},
                                {"accuracy", "n", "The score from your own evaluation."},
                                {"accuracy-name", "text", "What that score is, such as \"top-1 %\"."}}});
    const auto accuracy = arguments.number("accuracy", {-1e9, 1e9});
    if (arguments.operands().size() != 1)
        throw arguments.usageError("It takes one run file.");
    if (!accuracy && !arguments.has("lever") && !arguments.has("accuracy-name"))
        throw arguments.usageError("Give --lever, --accuracy or --accuracy-name.");

    const Path file = arguments.operands()[0];
    const auto earlier = readRunFile(file).experiment;
    appendToRunFile(
        file,
        {toEvent(Experiment{arguments.text("lever", earlier.whatChanged), accuracy ? accuracy : earlier.accuracy,
                            arguments.text("accuracy-name", earlier.accuracyName)})});
    return done;
}

} // namespace npuscope::cli
