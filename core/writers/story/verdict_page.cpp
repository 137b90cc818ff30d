#include "core/analysis/application/functions.h"
#include "core/analysis/model/headline.h"
#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/prose.h"
#include "core/text/strings.h"
#include "core/writers/chart_kinds.h"
#include "core/writers/story/pages.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::story {
namespace {

struct Summary {
    std::string title;
    Statements body;
};

bool hasAdvice(const Scope& scope, FindingId id)
{
    return std::ranges::any_of(scope.report.advice, [&](const Advice& advice) { return advice.id == id; });
}

std::string titleOnRate(const Scope& scope, const std::string& subject, const Value& rate)
{
    const auto target = fmt::format("The {:g} FPS target is ", scope.targetFps());
    switch (standingOf(scope)) {
    case Standing::Met:
        return fmt::format("{}met: {} runs at {}", target, subject, describeFps(rate));
    case Standing::MetOnAverage:
        return fmt::format("{}met only on average: {} runs at {}", target, subject, describeFps(rate));
    case Standing::Missed:
        return fmt::format("{}missed: {} runs at {}", target, subject, describeFps(rate));
    case Standing::Unknown:
        break;
    }
    return fmt::format("The frame rate of {} is {}", subject, describeFps(rate));
}

std::string describeLongestParts(const FrameTime& frame, bool withModels)
{
    std::vector<std::pair<std::string, Value>> parts;
    parts.reserve(frame.stages.size());
    for (const auto& stage : frame.stages) {
        if (withModels || !stage.isModel)
            parts.emplace_back(stage.name, stage.metrics[metric::time]);
    }
    for (const auto& function : heavyFunctions(frame))
        parts.emplace_back(nameOfPart(frame, function.label), function.metrics[metric::time]);
    parts.emplace_back(frame.trace ? "the application's other code" : "work that was not timed", otherCodeTime(frame));
    std::ranges::stable_sort(parts, std::greater(), [](const auto& part) { return part.second.orZero(); });
    std::vector<std::string> named;
    for (const auto& [name, time] : parts) {
        if (named.size() < 3 && time.orZero() > 0)
            named.push_back(fmt::format("{} ({})", name, briefTime(time)));
    }
    if (named.empty())
        return {};
    return fmt::format("The longest {}{} {}.", withModels ? "" : "such ", named.size() == 1 ? "part is" : "parts are",
                       inWords(named));
}

Statement onWhereTimeGoes(const Scope& scope, const FrameTime& frame)
{
    const auto& share = frame.metrics[metric::modelShare];
    const auto parts = describeLongestParts(frame, true);
    if (hasAdvice(scope, finding::cameraLimits))
        return {"The camera sets the frame rate", "Faster code would give headroom, not more frames. " + parts};
    if (!share || *share > 100)
        return {"Where the time goes", parts};
    if (*share < 50)
        return {"Most of the time goes outside the models", describeLongestParts(frame, false)};
    return {"Most of the time goes to the models", parts};
}

std::optional<Statement> onChange(const Scope& scope)
{
    const auto comparison = traceComparison(scope);
    if (!comparison)
        return std::nullopt;
    const auto& time = comparison->time;
    const auto text =
        fmt::format("It ran at {} before, with {} a frame.", describeFps(1000 / time.before), briefTime(time.before));
    if (time.verdict() == Verdict::Faster || time.verdict() == Verdict::Slower)
        return Statement{fmt::format("A frame takes {} {} time than before",
                                     briefShare(Value::measured(std::abs(time.percent().orZero()))),
                                     time.verdict() == Verdict::Faster ? "less" : "more"),
                         text};
    return Statement{"There is no clear change from before", text};
}

Summary summaryOfFrame(const Scope& scope, const FrameTime& frame)
{
    const auto& metrics = frame.metrics;
    const auto time = frame.wholeTime();
    const auto& budget = metrics[metric::frameBudget];
    const auto spare = budget - time;
    const KeyFigure margin{briefTime(Value::measured(std::abs(spare.orZero()))),
                           spare.orZero() < 0 ? "too long, on average" : "to spare, on average"};
    Summary summary{.body = {.items = {onWhereTimeGoes(scope, frame)}}};
    auto& [figures, items] = summary.body;
    if (!metrics[metric::frameTime]) {
        summary.title = fmt::format("The known stages take {}, {} the {} that {:g} FPS allows", briefTime(time),
                                    spare.orZero() < 0 ? "more than" : "within", briefTime(budget), scope.targetFps());
        figures = {{briefTime(time), "in the known stages"},
                   {briefTime(budget), fmt::format("allowed at {:g} FPS", scope.targetFps())},
                   margin};
        items.push_back({"The application itself was not timed", "Its other work comes on top of these stages."});
        return summary;
    }
    summary.title = titleOnRate(scope, frame.trace ? frame.trace->name : "the application", metrics[metric::fps]);
    const auto& source = frame.description.source;
    figures = {{describeFps(metrics[metric::fps]), source.empty() ? "observed" : "with frames from a " + source},
               {briefTime(time), "a frame; " + briefTime(budget) + " allowed"},
               margin};
    if (metrics[metric::modelShare])
        figures.push_back(
            {briefTime(metrics[metric::modelTime]), "in the models: " + briefShare(metrics[metric::modelShare])});
    if (auto change = onChange(scope))
        items.push_back(std::move(*change));
    const auto p95 = frame.trace ? frame.trace->metrics[metric::frameTimeP95] : Value();
    const auto standing = standingOf(scope);
    if (p95 && standing == Standing::MetOnAverage)
        items.push_back(
            {"The slowest frames miss the target", "One frame in twenty takes " + briefTime(p95) + " or more."});
    else if (const auto* flattered = frame.trace ? frame.trace->finding(finding::meanFlatters) : nullptr;
             flattered && standing == Standing::Missed)
        items.push_back({"The heavier frames miss it by more", flattered->message});
    else if (p95 && standing == Standing::Met && items.size() < 2)
        items.push_back({"The frames are steady enough", "Nineteen in twenty take " + briefTime(p95) + " or less."});
    else if (items.size() < 2 && metrics[metric::modelTime].orZero() > 0)
        items.push_back({"The models alone would allow " + describeFps(1000 / metrics[metric::modelTime]),
                         fmt::format("Together they take {} of the {} that a frame may take.",
                                     briefTime(metrics[metric::modelTime]), briefTime(budget))});
    return summary;
}

Summary summaryOfPipeline(const Scope& scope, const ResultPtr& pipeline)
{
    const auto& rate = pipeline->metrics[metric::fps];
    const auto threads = drawChart(ChartKind::Threads, {.selected = pipeline});
    Summary summary{titleOnRate(scope, "the pipeline", rate),
                    {{{describeFps(rate), "with frames from " + describeFrameSource(pipeline->frameSource)},
                      {briefTime(1000 / rate), "from one frame to the next"}},
                     {{threads.title, "A pipeline's threads work side by side, and the busiest sets its pace."}}}};
    if (!scope.models.empty())
        summary.body.figures.push_back({briefTime(scope.models[0]->headlineTime()), scope.models[0]->name + " alone"});
    return summary;
}

std::string describeFit(const Results& models, double fps)
{
    const auto budget = Value::measured(1000 / fps);
    if (models.size() == 1)
        return fmt::format("{} {} {}, {} the {} that {:g} FPS allows", models[0]->name,
                           models[0]->isPredicted() ? "is predicted to take" : "takes", briefHeadline(*models[0]),
                           *models[0]->headlineTime() > *budget ? "more than" : "within", briefTime(budget), fps);
    const auto fitting =
        std::ranges::count_if(models, [&](const ResultPtr& model) { return *model->headlineTime() <= *budget; });
    if (fitting == std::ssize(models))
        return fmt::format("Each of the {} models {} fast enough for {:g} FPS on its own", models.size(),
                           std::ranges::any_of(models, &Result::isPredicted) ? "looks" : "is", fps);
    return fmt::format("{} of the {} models {} too slow for {:g} FPS", std::ssize(models) - fitting, models.size(),
                       std::ssize(models) - fitting == 1 ? "is" : "are", fps);
}

Statement onOrigin(const Results& models)
{
    const auto weakest = std::ranges::max(models, {}, &Result::origin);
    const auto origin = weakest->origin();
    const auto place = placeOf(*models[0]);
    const bool hasFloor = isHeadlineFloor(*models[0]);
    const auto alone = std::string("Capture and drawing come on top, as no application was timed.")
        + (hasFloor ? " A time with ≥ also lacks some work on the CPU." : "");
    if (origin <= Origin::Sampled)
        return {"Measured on " + place + ", without an application", "Capture, preprocessing and drawing come on top."};
    return {fmt::format("These times for {} are {}, not measured", place, headlineOriginName(*weakest)), alone};
}

Summary summaryOfModels(const Scope& scope)
{
    const auto models = scope.modelsOn(scope.targets.front());
    const auto& slowest = *models.front();
    const auto budget = Value::measured(1000 / scope.targetFps());
    Summary summary{.title = describeFit(models, scope.targetFps())};
    auto& [figures, items] = summary.body;
    figures.push_back({briefHeadline(slowest), models.size() == 1 ? "an inference" : "the slowest: " + slowest.name});
    figures.push_back({briefShare(slowest.headlineTime() / budget * 100), "of a frame goes to it"});
    if (models.size() > 3)
        figures.push_back({briefTime(models[models.size() / 2]->headlineTime()), "or less for half of the models"});
    figures.push_back({briefTime(budget), fmt::format("a frame, if the target is {:g} FPS", scope.targetFps())});
    items.push_back(onOrigin(models));
    if (scope.targets.size() > 1) {
        if (summary.title.starts_with("Each of "))
            summary.title.front() = 'e';
        summary.title = "On " + placeOf(slowest) + ", " + summary.title;
        const auto others = scope.modelsOn(scope.targets[1]);
        const auto place = placeOf(*others[0]);
        items.push_back(
            {fmt::format("On {}{}", place,
                         place == placeOf(slowest) ? ", " + std::string(originName(others[0]->origin())) : ""),
             describeFit(others, scope.targetFps()) + "."});
    }
    if (const auto inside = insidePages(scope); !inside.empty())
        items.push_back({"Where the time goes", inside[0].slide.figure.title + "."});
    return summary;
}

Summary summaryWithoutTimes(const Scope& scope)
{
    Summary summary{.title = "There is no time to judge yet"};
    auto& [figures, items] = summary.body;
    for (const auto& result : scope.originals()) {
        if (const auto& cycles = result->metrics[metric::npuTotalCycles]; cycles && figures.size() < 4)
            figures.push_back({formatCompact(*cycles), "NPU cycles for " + result->name});
        if (result->isOfModel() && items.size() < 3)
            items.push_back({result->name + " has no time", "The reason: " + result->headlineTime().reason() + "."});
    }
    for (const auto& result : scope.failed) {
        if (items.size() < 4)
            items.push_back({result->name + " failed",
                             result->findings.empty() ? "" : plainSentences(result->findings[0].message)});
    }
    if (items.empty())
        items.push_back({"No model or application was timed", "Measure a model, or trace an application."});
    return summary;
}

Summary summaryOf(const Scope& scope)
{
    if (const auto pipeline = scope.pipeline())
        return summaryOfPipeline(scope, pipeline);
    if (const auto* frame = scope.frame())
        return summaryOfFrame(scope, *frame);
    return scope.models.empty() ? summaryWithoutTimes(scope) : summaryOfModels(scope);
}

std::optional<Statement> onNextStep(const Scope& scope, const Plan& plan)
{
    if (standingOf(scope) == Standing::Met)
        return Statement{"No change is needed",
                         plan.steps.empty()
                             ? "Keep checking the frame rate as the application grows."
                             : fmt::format("For more headroom, {} could free {} a frame.",
                                           countedInWords(plan.steps.size(), "optional step"), plan.describeGain())};
    if (plan.steps.empty())
        return std::nullopt;
    const Plan first{{plan.steps.front()}};
    return Statement{
        "Next: " + first.steps[0].action,
        fmt::format("That is the largest single saving: {} {}.{}", first.describeGain(),
                    scope.frame() || scope.pipeline() ? "a frame" : "an inference",
                    isForTimingOnly(first.steps[0]) ? " It was tried for timing only, and needs retraining." : "")};
}

/// Of figures that are shown nonetheless.
std::string warningOn(const Scope& scope)
{
    constexpr double fewestFrames = 10;
    const auto results = scope.originals();
    std::vector warnings{counterWarning(results)};
    const auto partial = std::ranges::find_if(results, [](const ResultPtr& result) {
        return result->status == RunStatus::Partial && !result->findings.empty();
    });
    if (partial != results.end())
        warnings.push_back((*partial)->name + " is partial. " + (*partial)->findings[0].message);
    if (const auto* frame = scope.frame();
        frame && frame->trace && frame->trace->metrics[metric::frames].orZero() < fewestFrames)
        warnings.emplace_back("Too few frames were traced to be sure.");
    for (const auto& finding : scope.report.frame ? scope.report.frame->findings : std::vector<Finding>{}) {
        if (finding.severity == Severity::Error)
            warnings.push_back(finding.message);
    }
    return joined(warnings, " ");
}

Results runsBehindVerdict(const Scope& scope)
{
    if (const auto pipeline = scope.pipeline())
        return {pipeline};
    if (const auto* frame = scope.frame(); frame && frame->trace)
        return {frame->trace};
    return scope.originals();
}

} // namespace

Standing standingOf(const Scope& scope)
{
    // A camera's jitter alone puts a pipeline a little under its nominal rate.
    constexpr double nearlyAll = 0.98;
    if (const auto pipeline = scope.pipeline()) {
        if (!scope.report.frame)
            return Standing::Unknown;
        return *pipeline->metrics[metric::fps] >= nearlyAll * scope.targetFps() ? Standing::Met : Standing::Missed;
    }
    const auto* frame = scope.frame();
    if (!frame)
        return Standing::Unknown;
    if (hasAdvice(scope, finding::budgetHolds))
        return Standing::Met;
    if (*frame->wholeTime() > frame->metrics[metric::frameBudget].orZero())
        return Standing::Missed;
    if (!frame->metrics[metric::frameTime])
        return Standing::Unknown;
    return hasAdvice(scope, finding::budgetMissed) ? Standing::MetOnAverage : Standing::Met;
}

Pages verdictPages(const Scope& scope, const Plan& plan)
{
    auto summary = summaryOf(scope);
    if (auto next = onNextStep(scope, plan))
        summary.body.items.push_back(std::move(*next));
    Slide slide{{.title = summary.title, .warning = warningOn(scope), .footer = footerFor(runsBehindVerdict(scope))},
                std::move(summary.body)};
    for (const auto& advice : scope.report.advice) {
        for (const auto id : {finding::budgetHolds, finding::budgetMissed, finding::outsideModels, finding::modelsLimit,
                              finding::cameraLimits, finding::pipelineBottleneck}) {
            if (advice.id == id)
                addNote(slide, advice.evidence);
        }
    }
    if (!scope.report.frame && !scope.pipeline() && !scope.models.empty())
        addNote(
            slide,
            fmt::format("No target was set, so {:g} FPS is assumed. Models that run in the same frame must share it.",
                        scope.targetFps()));
    return {{verdictId, "summary", std::move(slide)}};
}

} // namespace npuscope::story
