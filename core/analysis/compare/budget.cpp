#include "core/analysis/compare/budget.h"

#include "core/run/metric_definitions.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {

namespace {

/// A frame has the status of its trace or, without one, of the first of its stages' runs that is not complete.
RunStatus statusOf(const FrameTime& frame)
{
    if (frame.trace)
        return frame.trace->status;
    for (const auto& stage : frame.stages) {
        if (stage.result && stage.result->status != RunStatus::Complete)
            return stage.result->status;
    }
    return RunStatus::Complete;
}

} // namespace

Budget parseBudget(std::string_view text)
{
    const auto mark = std::min(text.find("<="), text.find(">="));
    const auto limit = mark == std::string_view::npos ? std::nullopt : parseNumber(text.substr(mark + 2));
    if (!limit)
        throw BadInput("bad-budget", fmt::format("\"{}\" is not a budget.", text),
                       "Write it as 'wall_time_p95<=5' or 'fps>=30', in quotes.");
    Budget budget{std::string(trimmed(text.substr(0, mark))), text[mark] == '<', *limit};
    if (definitionOf(budget.metric).unit.empty())
        throw BadInput("bad-budget", fmt::format("There is no metric called \"{}\".", budget.metric),
                       "report --format json lists their names.");
    return budget;
}

std::vector<std::string> checkBudget(const Budget& budget, const Results& results,
                                     const std::optional<FrameTime>& frame)
{
    std::vector<std::string> breaches;
    const auto check = [&](const std::string& subject, const Metrics& metrics, RunStatus status) {
        const auto& value = metrics[budget.metric];
        if (!value)
            breaches.push_back(fmt::format("{} has no {}: {}.", subject, budget.metric, value.reason()));
        else if (budget.isUpperLimit ? *value > budget.limit : *value < budget.limit)
            breaches.push_back(fmt::format("{}: {} is {:g}, {} the budget of {:g}.", subject, budget.metric, *value,
                                           budget.isUpperLimit ? "over" : "under", budget.limit));
        else if (status != RunStatus::Complete)
            breaches.push_back(
                fmt::format("{} is {}, so its {} does not count.", subject, statusName(status), budget.metric));
    };
    // A metric that models have is a budget for each model; any other is for the frame, and for traced programs.
    const auto hasMetric = [&](const ResultPtr& result) { return result->metrics.find(budget.metric) != nullptr; };
    auto subjects = modelResults(results);
    const bool isForModels = std::ranges::any_of(subjects, hasMetric);
    const bool isForFrame = !isForModels && frame && frame->metrics.find(budget.metric);
    if (!isForModels) {
        subjects.clear();
        std::ranges::copy_if(results, std::back_inserter(subjects), [&](const ResultPtr& result) {
            return hasMetric(result) && !(isForFrame && result == frame->trace);
        });
    }
    for (const auto& result : subjects)
        check(result->name, result->metrics, result->status);
    if (isForFrame)
        check("The frame", frame->metrics, statusOf(*frame));
    else if (subjects.empty())
        breaches.push_back(fmt::format("Nothing here has {}.", budget.metric));
    return breaches;
}

} // namespace npuscope
