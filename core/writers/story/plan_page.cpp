#include "core/figures/captions.h"
#include "core/text/strings.h"
#include "core/writers/story/pages.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::story {
namespace {

std::string describeNeeds(const Step& step)
{
    if (step.advice.id == finding::outsideModels || step.advice.id == finding::unattributed)
        return "Needs one trace, and then a change to the application.";
    if (isForTimingOnly(step))
        return "Needs retraining; tried for timing only.";
    if (step.advice.needs == Needs::Retraining)
        return "Needs retraining.";
    if (step.advice.needs == Needs::Nothing)
        return "Needs no other change.";
    if (step.advice.id == finding::cpuFallback)
        return "Needs a new export of the model.";
    return "Needs a change to the application.";
}

std::string titleOfPlan(const Scope& scope, const Plan& plan)
{
    const auto steps = countedInWords(plan.steps.size(), "step");
    const auto* frame = scope.pipeline() ? nullptr : scope.frame();
    if (!frame && plan.steps.empty())
        return "No step with a known saving was found, so measuring comes next";
    if (!frame)
        return fmt::format("The best step saves {} {}", Plan{{plan.steps.front()}}.describeGain(),
                           scope.pipeline() ? "a frame" : "an inference");
    const auto excess = frame->wholeTime() - frame->metrics[metric::frameBudget];
    if (standingOf(scope) == Standing::Missed) {
        const auto need = fmt::format("{:g} FPS needs {} less a frame", scope.targetFps(), briefTime(excess));
        if (plan.steps.empty())
            return need + ", and no single step stands out";
        if (*plan.gain() < 0.999 * *excess)
            return fmt::format("{}, but {} would save only {}", need, steps, plan.describeGain());
        return fmt::format("{}, and {} could save {}", need, steps, plan.describeGain());
    }
    if (plan.steps.empty())
        return fmt::format("Nothing stands out to change in the {} of a frame", briefTime(frame->wholeTime()));
    if (standingOf(scope) == Standing::Met)
        return fmt::format("No change is needed, but {} could free {} a frame", steps, plan.describeGain());
    return fmt::format("For more headroom, {} could free {} a frame", steps, plan.describeGain());
}

std::string subtitleOfPlan(const Scope& scope, const Plan& plan)
{
    if (plan.steps.empty())
        return {};
    const auto* frame = scope.frame();
    const bool hasCamera = frame && frame->description.source == "camera";
    const bool hasLimits = std::ranges::any_of(plan.steps, [](const Step& step) { return !step.advice.isPriced; });
    const bool areOfOneWhole = frame || scope.pipeline() || scope.modelsOn(scope.targets.front()).size() == 1;
    const auto* sum =
        areOfOneWhole ? "No two overlap, so they can be added." : "Each is for one inference of its own model.";
    return joined({plan.steps.size() > 1 ? sum : "", hasLimits ? "“Up to” is the most that a step can give." : "",
                   hasCamera ? "Past the camera's rate, a saving is headroom." : ""},
                  " ");
}

/// What is worth doing although it saves nothing in itself, most useful first.
std::vector<Statement> followUps(const Scope& scope, const Plan& plan)
{
    std::vector<Statement> items;
    const auto* frame = scope.frame();
    const auto standing = standingOf(scope);
    if (standing == Standing::MetOnAverage)
        items.push_back({"Look into the slowest frames", "They miss the target, although the mean frame meets it."});
    if (standing == Standing::Missed && frame
        && plan.gain().orZero() < 0.999 * (frame->wholeTime() - frame->metrics[metric::frameBudget]).orZero())
        items.push_back({"Decide how to close the rest of the gap",
                         "It takes smaller models, faster hardware or camera, or a lower target."});
    if (!scope.models.empty()
        && std::ranges::none_of(scope.modelsOn(scope.targets.front()),
                                [](const ResultPtr& model) { return model->origin() <= Origin::Sampled; }))
        items.push_back({"Measure the models on a board",
                         "Their times here are estimated or taken from elsewhere. Needs a board on the network."});
    if (std::ranges::any_of(plan.steps, [](const Step& step) { return !step.advice.variantsToTry.empty(); }))
        items.push_back(
            {"Put a price on the changes to the models", "Each can be compiled and timed before anyone retrains."});
    if (!scope.pipeline() && !(frame && frame->metrics[metric::frameTime]))
        items.push_back(
            {"Trace the whole application", "That gives its real frame rate, and the time outside the models."});
    if (standing != Standing::Met && !plan.steps.empty())
        items.push_back({"Measure again after each step", "That shows what the step really gave, and when to stop."});
    items.push_back({"Check the speed of every new version",
                     "An automatic test with a time limit catches a slowdown before it ships."});
    return items;
}

} // namespace

Pages planPages(const Scope& scope, const Plan& plan)
{
    if (!scope.frame() && !scope.pipeline() && scope.models.empty())
        return {};
    constexpr std::size_t fewestItems = 4;
    Slide slide{{.title = titleOfPlan(scope, plan), .subtitle = subtitleOfPlan(scope, plan)}};
    Statements body;
    for (const auto& step : plan.steps) {
        body.items.push_back({step.action, joined({step.how, describeNeeds(step)}, " "), Plan{{step}}.describeGain()});
        addNote(slide, fmt::format("{}. {} {}", step.advice.title, step.advice.evidence, step.advice.nextStep));
    }
    for (auto& item : followUps(scope, plan)) {
        if (body.items.size() < fewestItems)
            body.items.push_back(std::move(item));
    }
    constexpr std::size_t mostOthers = 6;
    for (std::size_t index = 0; index < std::min(plan.others.size(), mostOthers); ++index) {
        const Step other{.advice = plan.others[index]};
        addNote(slide,
                fmt::format("Not counted, and it may overlap with the steps: {} ({}{}). {}", other.advice.title,
                            Plan{{other}}.describeGain(), isForTimingOnly(other) ? ", timing only" : "",
                            other.advice.nextStep));
    }
    slide.figure.footer = plan.steps.empty() ? "" : "Savings are estimated";
    slide.body = std::move(body);
    return {{"plan", "next-steps", std::move(slide)}};
}

} // namespace npuscope::story
