#include "app/cli/commands.h"
#include "app/cli/report_input.h"
#include "app/cli/terminal.h"
#include "app/cli/vela_options.h"
#include "core/analysis/compare/budget.h"
#include "core/events/limits.h"
#include "core/text/strings.h"
#include "core/writers/deck.h"
#include "ui/charts/report_export.h"

#include <unistd.h>

namespace npuscope::cli {
namespace {

std::vector<std::string> deckTargetsFrom(const Arguments& arguments, const Report& report)
{
    const auto known = targetsOf(report);
    auto chosen = arguments.texts("deck-target");
    for (const auto& name : chosen) {
        if (std::ranges::count(known, name) == 0)
            throw BadInput("unknown-target", "No model's run is from a target called \"" + name + "\".",
                           known.empty() ? "Leave --deck-target out." : "Choose from: " + joined(known, "; ") + ".");
    }
    return chosen;
}

void mentionStaleTitles(const Report& report)
{
    if (report.deck.titles.empty() || !report.sections.empty())
        return;
    for (const auto& page : composeDeck(report)) {
        if (!page.staleTitle.empty() && !page.isDropped && !(page.isAppendix && report.isBrief))
            complain("The title \"" + page.staleTitle
                     + "\" was written for other results, so its slide has its own again.");
    }
}

} // namespace

int reportCommand(const QStringList& words)
{
    std::vector<std::string> formats;
    std::ranges::transform(reportFormats(), std::back_inserter(formats), &ReportFormat::id);
    const auto formatHelp = joined(formats, ", ") + " (text).";
    const Arguments arguments(
        words, "Reports on run files, models, other tools' output, or folders of them.", "PATH...",
        {{{"format", "format", formatHelp.c_str()},
          {"o,output", "file", "Write here instead of to standard output."},
          {"budget", "limit", "Exit with 3 unless METRIC<=VALUE, or METRIC>=VALUE, holds. Repeatable."},
          {"top", "n", "How many layers the text lists (12)."},
          {"all-metrics", nullptr, "The text lists every figure of a run, not only the main twelve."},
          {"brief", nullptr, "A deck of at most eight slides for people who decide, without the appendix."},
          {"deck-target", "name", "Only this target's runs go into a deck. Repeatable."},
          {"slides", "list",
           "Of a deck: any of summary, models, frame, pipeline, axi, layers, flame, comparison, next-steps, method."},
          {"theme", "theme", "Of a deck: light or dark (light)."},
          {"template", "file", "Of a pptx deck: a .potx or .pptx whose look it takes."},
          {"pictures", nullptr, "Put pictures in a deck instead of editable charts."}},
         inputOptions(),
         velaOptions()});
    const auto format = std::ranges::find(reportFormats(), arguments.choice("format", formats), &ReportFormat::id);
    if (format->isBinary && !arguments.has("output") && isatty(STDOUT_FILENO) != 0)
        throw arguments.usageError("That format is no text, and needs -o FILE.");
    const ReportLook look{arguments.choice("theme", {"light", "dark"}) == "dark" ? Theme::dark() : Theme::light(),
                          arguments.has("pictures"), arguments.text("template")};
    if (arguments.has("template")) {
        if (format->id != "pptx")
            throw arguments.usageError("Only --format pptx can use --template. For a PDF in the template's look, "
                                       "export the deck from PowerPoint or LibreOffice.");
        if (look.templateFile.empty())
            throw arguments.usageError("--template needs a .potx or .pptx file.");
        if (arguments.has("theme"))
            complain("--theme is left aside, since the template sets the colours.");
    }
    std::vector<Budget> budgets;
    std::ranges::transform(arguments.texts("budget"), std::back_inserter(budgets), parseBudget);
    const int top = arguments.wholeNumber("top", {1, limits::samples}, static_cast<int>(Report{}.top));

    checkOutput(arguments);
    auto input = readInput(arguments);
    auto& report = input.report;
    report.top = top;
    report.listsAllMetrics = arguments.has("all-metrics");
    for (const auto& list : arguments.texts("slides")) {
        for (const auto section : split(list, ','))
            report.sections.emplace_back(trimmed(section));
    }
    report.isBrief = arguments.has("brief");
    if (arguments.has("deck-target"))
        report.deck.targets = deckTargetsFrom(arguments, report);
    if (format->id == "pptx" || format->id == "pdf" || format->id == "markdown" || format->id == "html")
        mentionStaleTitles(report);
    deliver(writeReport(report, format->id, look), arguments.text("output"));

    bool isOverBudget = false;
    for (const auto& budget : budgets) {
        for (const auto& breach : checkBudget(budget, report.results, report.frame)) {
            complain(breach);
            isOverBudget = true;
        }
    }
    if (input.hadProblems)
        return badInput;
    return isOverBudget ? gateFailed : done;
}

} // namespace npuscope::cli
