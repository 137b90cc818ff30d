#include "core/figures/comparison_captions.h"

#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <QDateTime>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// Continues a sentence that found no change in time; empty unless the cycles show one.
std::string clauseOnCycles(const Change& cycles)
{
    if (cycles.verdict() != Verdict::Faster && cycles.verdict() != Verdict::Slower)
        return {};
    return fmt::format(", but takes {} % {} NPU cycles", formatNumber(std::abs(cycles.percent().orZero()), 1),
                       cycles.verdict() == Verdict::Faster ? "fewer" : "more");
}

} // namespace

std::string briefPercent(const Value& percent)
{
    return percent ? formatSigned(*percent, 1) + " %" : "—";
}

std::string briefInterval(const Change& change)
{
    const auto interval = change.percentInterval();
    return interval ? fmt::format("{} to {} %", formatSigned(interval->low, 1), formatSigned(interval->high, 1)) : "—";
}

Results comparedRuns(const std::vector<Comparison>& comparisons)
{
    Results runs;
    ResultPtr baseline;
    for (const auto& comparison : comparisons) {
        if (std::exchange(baseline, comparison.baseline) != comparison.baseline)
            runs.push_back(baseline);
        runs.push_back(comparison.candidate);
    }
    return runs;
}

std::string runName(const Result& result, const Results& among)
{
    auto twins = among;
    std::erase_if(twins, [&](const ResultPtr& other) {
        return other->id == result.id || other->name != result.name
            || other->experiment.whatChanged != result.experiment.whatChanged;
    });
    if (twins.empty())
        return result.name;
    if (std::ranges::count(twins, result.target, &Result::target) == 0)
        return result.name + " on " + result.target;

    const auto startOf = [](const Result& one) {
        return QDateTime::fromString(QString::fromStdString(one.started), Qt::ISODateWithMs);
    };
    const auto start = startOf(result);
    if (!start.isValid())
        return result.name;
    const bool sharesDate =
        std::ranges::any_of(twins, [&](const ResultPtr& other) { return startOf(*other).date() == start.date(); });
    const auto when = sharesDate ? start.time().toString(Qt::ISODate) : start.date().toString(Qt::ISODate);
    return result.name + " · " + when.toStdString();
}

std::string variantName(const Result& result, const Results& among)
{
    const auto& whatChanged = result.experiment.whatChanged;
    return runName(result, among) + (whatChanged.empty() ? "" : " (" + whatChanged + ")");
}

std::string describeVerdict(const Comparison& comparison)
{
    const auto name = variantName(*comparison.candidate, {});
    const auto baseline =
        comparison.baseline->name == comparison.candidate->name ? "the baseline" : comparison.baseline->name;
    if (!comparison.time.percent() || !comparison.headline.percent())
        return fmt::format("{} cannot be compared with {}", name, baseline);
    if (comparison.isOfOtherModel)
        return fmt::format("{} is not a variant of {}, so it is not judged", name, baseline);
    if (const auto verdict = comparison.shownVerdict();
        comparison.isOfPredictions() && verdict != Verdict::NoClearChange)
        return fmt::format("{} is predicted to take {} % {} time than {}", name,
                           formatNumber(std::abs(comparison.headline.percent().orZero()), 1),
                           verdict == Verdict::Faster ? "less" : "more", baseline);
    // A few slow runs can move the mean against the medians, on which the verdict rests.
    const bool doMeansAgree = *comparison.headline.delta() * *comparison.time.delta() >= 0;
    const auto percent = (doMeansAgree ? comparison.headline : comparison.time).percent();
    const auto size = formatNumber(std::abs(percent.orZero()), 1);
    const auto* time = doMeansAgree ? "time" : "median time";
    switch (comparison.shownVerdict()) {
    case Verdict::Faster:
        return fmt::format("{} is faster: {} % less {} than {}", name, size, time, baseline);
    case Verdict::Slower:
        return fmt::format("{} is slower: {} % more {} than {}", name, size, time, baseline);
    case Verdict::NoClearChange:
        return fmt::format("{} shows no clear change from {}{}", name, baseline, clauseOnCycles(comparison.cycles));
    case Verdict::NotJudged:
        break;
    }
    return fmt::format("{} differs from {} by {}, which cannot be judged{}", name, baseline,
                       briefPercent(comparison.headline.percent()), clauseOnCycles(comparison.cycles));
}

bool isJudgedByAnotherTime(const Comparison& comparison)
{
    return !comparison.isOfOtherModel
        && (shownTimeName(*comparison.baseline) != comparedTimeName(*comparison.baseline)
            || shownTimeName(*comparison.candidate) != comparedTimeName(*comparison.candidate));
}

std::string describeDelta(const Comparison& comparison)
{
    const auto& time = comparison.time;
    const auto& shown = comparison.headline;
    if (!time.delta() || !shown.delta())
        return fmt::format("The {} has no time: {}", time.after ? "baseline" : "candidate",
                           (time.after ? time.before : time.after).reason());
    const auto delta =
        fmt::format("{} → {}: {}{} ({})", briefTime(shown.before), briefTime(shown.after),
                    *shown.delta() > 0 ? "+" : "", briefTime(shown.delta()), briefPercent(shown.percent()));
    if (comparison.isOfOtherModel)
        return delta + "; if it is a variant, record what changed to have it judged";
    const bool arePredicted = comparison.baseline->isPredicted() && comparison.candidate->isPredicted();
    if (arePredicted)
        return fmt::format("Predicted {}; {}'s own NPU time {}", delta, comparison.candidate->estimatorName,
                           briefPercent(time.percent()));
    if (!time.interval)
        return delta + "; no interval without "
            + (comparison.candidate->isOfModel() ? "several processes in each run" : "the times of several frames");
    if (!isJudgedByAnotherTime(comparison))
        return delta + "; 95 % interval " + briefInterval(time);
    return fmt::format("Mean {}; median {}, 95 % interval {}", delta, briefPercent(time.percent()),
                       briefInterval(time));
}

std::string describeCycles(const Comparison& comparison)
{
    const auto& cycles = comparison.cycles;
    if (!cycles.interval)
        return {};
    return fmt::format("NPU cycles {} → {}: {} ({}), {}", formatNumber(cycles.before.orZero()),
                       formatNumber(cycles.after.orZero()), briefPercent(cycles.percent()), briefInterval(cycles),
                       verdictName(cycles.verdict()));
}

} // namespace npuscope
