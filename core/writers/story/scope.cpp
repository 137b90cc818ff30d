#include "core/writers/story/scope.h"

#include "core/analysis/compare/trace_pairs.h"
#include "core/analysis/samples.h"
#include "core/store/board_config.h"
#include "core/writers/deck.h"

#include <algorithm>
#include <map>
#include <set>

namespace npuscope {
namespace {

bool hasFailed(const Result& result)
{
    return result.status == RunStatus::Failed || isFailedTrace(result);
}

Report withoutSamples(Report report)
{
    const auto samples = std::exchange(report.samplesSetAside, {});
    report.results = withoutModels(report.results, samples);
    report.compared = withoutModels(report.compared, samples);
    if (report.baseline && samples.contains(modelNameOf(*report.baseline)))
        report.baseline = nullptr;
    return report;
}

bool givesFrame(const Report& report, const std::string& target)
{
    if (!report.frame)
        return false;
    if (report.frame->trace)
        return report.frame->trace->target == target;
    return std::ranges::any_of(report.frame->stages,
                               [&](const StageTime& stage) { return stage.result && stage.result->target == target; });
}

/// With no model ticked, the ticks say nothing.
std::set<std::string> modelsToLeaveOut(const Report& report)
{
    const bool isAnyLeft = std::ranges::any_of(report.results, [&](const ResultPtr& result) {
        return !hasFailed(*result) && !report.untickedModels.contains(modelNameOf(*result));
    });
    return isAnyLeft ? report.untickedModels : std::set<std::string>{};
}

/// A model that was timed twice on one target is still one model. The frame's runs stay, however old.
Results withoutRepeats(Results results, const Report& report)
{
    std::map<std::pair<std::string, std::string>, ResultPtr> latest;
    for (const auto& result : results) {
        auto& kept = latest[{result->name, result->target}];
        if (result->headlineTime() && (!kept || result->started >= kept->started))
            kept = result;
    }
    std::erase_if(results, [&](const ResultPtr& result) {
        const bool isInFrame = report.frame && std::ranges::count(report.frame->stages, result, &StageTime::result) > 0;
        return result->isOfModel() && result->headlineTime() && !isInFrame
            && result != latest[{result->name, result->target}];
    });
    return results;
}

Results latestTimedModels(const Results& results)
{
    Results models;
    for (const auto& result : modelResults(results)) {
        if (result->variant || !result->headlineTime())
            continue;
        const auto earlier = std::ranges::find_if(models, [&](const ResultPtr& other) {
            return other->name == result->name && other->target == result->target;
        });
        if (earlier == models.end())
            models.push_back(result);
        else if (result->started >= (*earlier)->started)
            *earlier = result;
    }
    std::ranges::stable_sort(models, std::greater(), [](const ResultPtr& model) { return *model->headlineTime(); });
    return models;
}

std::vector<std::string> targetsByWeight(const Report& report, Results models)
{
    std::ranges::stable_sort(models, std::greater(), [&](const ResultPtr& model) {
        return std::tuple(givesFrame(report, model->target), model->placement == Placement::Npu,
                          model->source == RunSource::Board);
    });
    std::vector<std::string> targets;
    for (const auto& model : models) {
        if (std::ranges::count(targets, model->target) == 0)
            targets.push_back(model->target);
    }
    return targets;
}

} // namespace

std::vector<std::string> targetsOf(const Report& report)
{
    std::set<std::string> targets;
    for (const auto& result : withoutModels(report.results, report.samplesSetAside)) {
        if (!result->application)
            targets.insert(result->target);
    }
    return {targets.begin(), targets.end()};
}

std::vector<std::string> chosenTargets(const Report& whole)
{
    const auto report = withoutSamples(whole);
    auto targets = targetsOf(report);
    auto chosen = targets;
    std::erase_if(chosen, [&](const std::string& name) { return std::ranges::count(report.deck.targets, name) == 0; });
    if (!chosen.empty())
        return chosen;
    const auto computer = BoardConfig{.address = "local"}.displayName();
    const auto unticked = modelsToLeaveOut(report);
    const bool hasOthers = std::ranges::any_of(report.results, [&](const ResultPtr& result) {
        return result->target != computer && result->headlineTime() && !unticked.contains(modelNameOf(*result));
    });
    // On a board with a desktop, this computer is the one with the NPU.
    const bool isSubject = std::ranges::any_of(report.results, [&](const ResultPtr& result) {
        return result->target == computer && (result->board.npu || result->pipeline);
    });
    if (hasOthers && !isSubject && !givesFrame(report, computer))
        std::erase(targets, computer);
    return targets;
}

namespace story {

const FrameTime* Scope::frame() const
{
    return report.frame && report.frame->wholeTime().orZero() > 0 ? &*report.frame : nullptr;
}

ResultPtr Scope::pipeline() const
{
    if (frame() && frame()->metrics[metric::frameTime])
        return nullptr;
    ResultPtr latest;
    for (const auto& result : report.results) {
        if (result->pipeline && result->metrics[metric::fps].orZero() > 0
            && (!latest || result->started >= latest->started))
            latest = result;
    }
    return latest;
}

double Scope::targetFps() const
{
    return report.frame ? report.frame->description.targetFps : FrameDescription{}.targetFps;
}

Results Scope::modelsOn(const std::string& target) const
{
    auto results = models;
    std::erase_if(results, [&](const ResultPtr& model) { return model->target != target; });
    return results;
}

Results Scope::originals() const
{
    auto results = report.results;
    std::erase_if(results, [](const ResultPtr& result) { return result->variant.has_value(); });
    return results;
}

Scope scopeOf(const Report& whole)
{
    const auto report = withoutSamples(whole);
    const auto targets = chosenTargets(report);
    const auto unticked = modelsToLeaveOut(report);
    const auto isUnticked = [&](const ResultPtr& run) {
        return run->isOfModel() && unticked.contains(modelNameOf(*run));
    };
    const auto trace = report.frame ? report.frame->trace : nullptr;

    Scope scope{.report = report};
    auto& kept = scope.report.results;
    kept.clear();
    std::set<std::string> modelsLeftOut;
    std::set<std::string> targetsLeftOut;
    for (const auto& result : report.results) {
        if (isUnticked(result))
            modelsLeftOut.insert(modelNameOf(*result));
        else if (!result->application && std::ranges::count(targets, result->target) == 0)
            targetsLeftOut.insert(result->target);
        else if (hasFailed(*result) && !result->variant)
            scope.failed.push_back(result);
        else if (!hasFailed(*result) && (!result->application || result == trace))
            kept.push_back(result);
    }
    if (report.sections.empty())
        kept = withoutRepeats(kept, report);
    scope.modelsLeftOut = modelsLeftOut.size();
    scope.targetsLeftOut.assign(targetsLeftOut.begin(), targetsLeftOut.end());

    // Earlier traces, and the runs beside a pinned baseline, are still there to compare with.
    auto& compared = scope.report.compared;
    if (compared.empty())
        compared = report.results;
    std::erase_if(compared, [&](const ResultPtr& run) {
        const bool isBesideBaseline = report.baseline && run->target == report.baseline->target;
        return isUnticked(run) || (run->isOfModel() && targetsLeftOut.contains(run->target) && !isBesideBaseline);
    });
    if (kept.size() != report.results.size())
        scope.report.advice = advise(kept, report.frame);
    scope.models = latestTimedModels(kept);
    scope.targets = targetsByWeight(report, scope.models);
    return scope;
}

} // namespace story
} // namespace npuscope
