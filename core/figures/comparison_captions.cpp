#include "core/figures/comparison_captions.h"

#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <QDateTime>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {

std::string formatSigned(double value, int decimals)
{
    const auto text = formatNumber(value, decimals);
    return value > 0 && text.find_first_not_of("0.") != std::string::npos ? "+" + text : text;
}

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
    const auto percent = comparison.time.percent();
    if (!percent)
        return fmt::format("{} cannot be compared with {}", name, baseline);
    const auto size = formatNumber(std::abs(*percent), 1);
    switch (comparison.time.verdict()) {
    case Verdict::Faster:
        return fmt::format("{} is faster: {} % less time than {}", name, size, baseline);
    case Verdict::Slower:
        return fmt::format("{} is slower: {} % more time than {}", name, size, baseline);
    case Verdict::NoClearChange:
        return fmt::format("{} shows no clear change from {}", name, baseline);
    case Verdict::NotJudged:
        break;
    }
    return fmt::format("{} differs from {} by {}, which cannot be judged", name, baseline, briefPercent(percent));
}

std::string describeDelta(const Comparison& comparison)
{
    const auto& time = comparison.time;
    if (!time.delta())
        return fmt::format("The {} has no time: {}", time.after ? "baseline" : "candidate",
                           (time.after ? time.before : time.after).reason());
    const auto* lacking =
        comparison.candidate->isOfModel() ? "several processes in each run" : "the times of several frames";
    return fmt::format("{} → {}: {}{} ({}); {}", briefTime(time.before), briefTime(time.after),
                       *time.delta() > 0 ? "+" : "", briefTime(time.delta()), briefPercent(time.percent()),
                       time.interval ? "95 % interval " + briefInterval(time)
                                     : std::string("no interval without ") + lacking);
}

} // namespace npuscope
