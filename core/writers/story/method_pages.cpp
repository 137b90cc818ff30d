#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"
#include "core/writers/story/pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace npuscope::story {
namespace {

template <typename Filter>
std::size_t countRuns(const Results& results, Filter counts)
{
    return static_cast<std::size_t>(std::ranges::count_if(results, [&](const ResultPtr& run) { return counts(*run); }));
}

/// The ways in which the figures were obtained.
struct Sources {
    /// Each completes "The figures rest on".
    std::vector<std::string> phrases;
    std::vector<Statement> items;

    void add(std::size_t count, const char* noun, const char* lead, const std::string& text)
    {
        if (count == 0)
            return;
        phrases.push_back(formatCounted(count, noun));
        items.push_back({lead, text});
    }
};

Sources sourcesOf(const Scope& scope)
{
    const auto results = scope.originals();
    const auto from = [&](RunSource source) {
        return countRuns(results, [&](const Result& run) { return run.source == source; });
    };
    const auto* frame = scope.frame();
    Sources sources;
    if (frame && frame->trace)
        sources.add(static_cast<std::size_t>(frame->trace->metrics[metric::frames].orZero()), "traced frame",
                    "The application was traced as it ran",
                    frame->functions.empty()
                        ? "Its calls were timed from inside it."
                        : "Its calls were timed, and sampling shared out the rest among its functions.");
    sources.add(from(RunSource::Pipeline), "traced pipeline", "The pipeline was traced as it ran",
                "GStreamer's own tracer timed each element.");
    sources.add(from(RunSource::Board), "measured model", "Each model was timed alone",
                "After a warm-up, in fresh processes, and with nothing observing it.");
    const auto predicted = countRuns(results, [](const Result& run) { return run.isPredicted(); });
    sources.add(predicted, "predicted time", "Times are predicted from the compiler's cycles, not measured",
                "Against four published board times, such predictions were from 26 % under to 29 % over. "
                "Charts hatch them.");
    sources.add(from(RunSource::Estimate) - predicted, "estimate", "Estimates come from the compiler, not from a board",
                "They are for the NPU alone. Charts hatch them.");
    sources.add(from(RunSource::Log), "imported log", "Logs are taken as another tool printed them",
                "How they were measured was not observed.");
    sources.add(from(RunSource::Report), "reported model time", "The models' times were taken from a report",
                "They were not measured again. Charts hatch them.");
    sources.add(from(RunSource::System), "recording", "The board's load was recorded",
                "It is that of all programs together.");
    if (frame && !frame->trace && frame->description.fps) {
        sources.phrases.emplace_back("an observed frame rate");
        sources.items.push_back(
            {"The frame's length comes from an observed rate",
             std::string("What the known stages leave of it is not attributed")
                 + (frame->description.source == "camera" ? ", and may include waiting for the camera." : ".")});
    }
    return sources;
}

std::string describeOmissions(const Scope& scope)
{
    std::vector<std::string> names;
    for (const auto& run : scope.failed) {
        if (std::ranges::count(names, run->name) == 0)
            names.push_back(run->name);
    }
    std::vector<std::string> parts;
    if (!names.empty())
        parts.push_back(fmt::format("{} that failed ({}{})", formatCounted(scope.failed.size(), "run"),
                                    names.size() < scope.failed.size() ? "of " : "", inWords(names)));
    if (scope.modelsLeftOut > 0)
        parts.push_back(formatCounted(scope.modelsLeftOut, "other model"));
    if (!scope.targetsLeftOut.empty())
        parts.push_back("the times from " + countedInWords(scope.targetsLeftOut.size(), "other target"));
    return parts.empty() ? "" : inWords(parts) + ".";
}

std::string describeSavings(const Plan& plan)
{
    const auto priced = std::ranges::count_if(plan.steps, [](const Step& step) { return step.advice.isPriced; });
    return joined(
        {priced > 0 ? "A price comes from compiling the changed model." : "",
         priced < std::ssize(plan.steps) ? "“Up to” supposes that the work vanishes entirely, so expect less." : ""},
        " ");
}

std::vector<Statement> caveatsOf(const Scope& scope)
{
    std::vector<Statement> items;
    std::set<std::string> seen;
    for (const auto& result : scope.originals()) {
        for (const auto& finding : result->findings) {
            const bool isSource = finding.id == finding::exampleSource;
            if ((isSource || finding.severity != Severity::Info) && seen.insert(finding.id).second)
                items.push_back({isSource ? "Source" : "Take care with " + result->name, finding.message});
        }
    }
    for (const auto& advice : scope.report.advice) {
        if ((advice.id == finding::noisy || advice.id == finding::throttled) && seen.insert(advice.id).second)
            items.push_back({advice.title, advice.evidence});
    }
    return items;
}

} // namespace

Pages methodPages(const Scope& scope, const Plan& plan)
{
    constexpr std::size_t mostItems = 6;
    const auto results = scope.originals();
    auto sources = sourcesOf(scope);
    auto& items = sources.items;
    if (const auto omissions = describeOmissions(scope); !omissions.empty())
        items.insert(items.begin() + std::min<std::ptrdiff_t>(std::ssize(items), mostItems - 1),
                     {"Left out", omissions});
    if (countRuns(results, [](const Result& run) { return run.metrics[metric::npuTime].restsOnAssumedClock(); }) > 0)
        items.push_back({"* marks an assumed clock", "At 80 % of that clock, the NPU's times would be 25 % longer."});
    if (traceComparison(scope))
        items.push_back(
            {"Before and after are two traces", "A change counts when its 95 % confidence interval excludes zero."});
    if (!plan.steps.empty())
        items.push_back({"Savings are estimates", describeSavings(plan)});
    if (items.empty())
        return {};

    Slide slide{{.title = sources.phrases.empty() ? "No run gave a figure"
                                                  : "The figures rest on " + inWords(sources.phrases, 4)}};
    // With room to spare, the set-up is a line of its own and no footnote.
    if (const auto setUp = footerFor(results); items.size() < 4 && !setUp.empty())
        items.push_back({"Set-up", setUp});
    else
        slide.figure.footer = setUp;
    for (std::size_t index = mostItems; index < items.size(); ++index)
        addNote(slide, items[index].lead + ". " + items[index].text);
    items.resize(std::min(items.size(), mostItems));
    for (const auto& caveat : caveatsOf(scope))
        addNote(slide, caveat.lead + ": " + caveat.text);
    for (const auto& run : scope.failed)
        addNote(slide,
                fmt::format("{} failed on {}. {}", run->name, run->target,
                            run->findings.empty() ? "" : run->findings[0].message));
    slide.body = Statements{.items = std::move(items)};
    return {{"method", "method", std::move(slide)}};
}

Pages caveatPages(const Scope& scope)
{
    constexpr std::ptrdiff_t mostItems = 5;
    const auto items = caveatsOf(scope);
    const auto count = std::ssize(items);
    const auto pageCount = (count + mostItems - 1) / mostItems;
    Pages pages;
    for (std::ptrdiff_t page = 0; page < pageCount; ++page) {
        const auto part = pageCount > 1 ? fmt::format(" ({} of {})", page + 1, pageCount) : "";
        Statements body{
            .items = {items.begin() + count * page / pageCount, items.begin() + count * (page + 1) / pageCount}};
        pages.push_back(
            {fmt::format("caveats {}", page + 1),
             "method",
             {{.title = "What to keep in mind about these figures" + part, .footer = footerFor(scope.originals())},
              std::move(body)}});
    }
    return pages;
}

} // namespace npuscope::story
