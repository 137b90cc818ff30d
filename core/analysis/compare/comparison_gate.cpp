#include "core/analysis/compare/comparison_gate.h"

#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace npuscope {
namespace {

using LatestRuns = std::map<std::string, ResultPtr>;

/// A measurement stands for its model even where an estimate is newer, which would hide a change on the board.
LatestRuns latestByName(const Results& results)
{
    const auto rank = [](const ResultPtr& result) {
        return std::pair(result->source != RunSource::Estimate && result->source != RunSource::Model, result->started);
    };
    LatestRuns latest;
    for (const auto& result : results) {
        if (auto& kept = latest[result->name]; !kept || rank(kept) <= rank(result))
            kept = result;
    }
    return latest;
}

void listOnce(std::vector<std::string>& names, const std::string& name)
{
    if (std::ranges::count(names, name) == 0)
        names.push_back(name);
}

/// Empty when the candidate passes.
std::string gateFailure(const Comparison& comparison, double limit)
{
    const auto& name = comparison.candidate->name;
    if (comparison.candidate->status == RunStatus::Failed)
        return name + " failed.";
    const auto& time = comparison.time;
    const auto percent = time.percent();
    if (!percent)
        return fmt::format("{} cannot be compared: the {} has no time.", name, time.after ? "baseline" : "candidate");
    if (*percent <= limit || comparison.isWithinNoise)
        return {};
    return fmt::format("{} is {} % slower, over the limit of {:g} %.", name, formatNumber(*percent, 1), limit);
}

} // namespace

PairedRuns pairRuns(const Results& baselines, const std::vector<Results>& candidateSets)
{
    const auto before = latestByName(baselines);
    PairedRuns runs;
    for (const auto& set : candidateSets) {
        auto after = latestByName(set);
        // A folder of several runs that lacks the model must not pass for a renamed variant.
        if (baselines.size() == 1 && set.size() == 1)
            after = {{baselines[0]->name, set[0]}};
        for (const auto& [name, baseline] : before) {
            if (const auto found = after.find(name); found != after.end())
                runs.comparisons.push_back(compareNamedPair(baseline, found->second));
            else
                listOnce(runs.missing, name);
        }
        for (const auto& entry : after) {
            if (!before.contains(entry.first))
                listOnce(runs.added, entry.first);
        }
    }
    std::ranges::stable_sort(runs.comparisons, {},
                             [](const Comparison& comparison) { return comparison.baseline->name; });
    return runs;
}

std::vector<std::string> gateFailures(const PairedRuns& runs, double percent)
{
    std::vector<std::string> failures;
    for (const auto& comparison : runs.comparisons) {
        if (auto failure = gateFailure(comparison, percent); !failure.empty())
            failures.push_back(std::move(failure));
    }
    for (const auto& name : runs.missing)
        failures.push_back(name + " is in the baseline but has no run to compare with it.");
    return failures;
}

} // namespace npuscope
