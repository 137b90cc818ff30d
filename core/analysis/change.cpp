#include "core/analysis/change.h"

#include "core/analysis/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope {
namespace {

/// Student's t for a two-sided 95 %. Runs have five processes, so 8 degrees of freedom at most; rounding down, and
/// stopping at 10, err on the wide side.
double studentT95(double degreesOfFreedom)
{
    constexpr std::array quantiles{12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};
    const double whole = std::clamp(degreesOfFreedom + 1e-9, 1.0, static_cast<double>(quantiles.size()));
    return quantiles[static_cast<std::size_t>(whole) - 1];
}

double welchMargin(const std::vector<double>& before, const std::vector<double>& after)
{
    double variance = 0;
    double divisor = 0;
    for (const auto* values : {&before, &after}) {
        const auto count = static_cast<double>(values->size());
        const double ofMean = std::pow(standardDeviation(*values), 2) / count;
        variance += ofMean;
        divisor += ofMean * ofMean / (count - 1);
    }
    return divisor > 0 ? studentT95(variance * variance / divisor) * std::sqrt(variance) : 0;
}

/// A run's processes follow each other closely, so whatever slows them all leaves no spread between them. It can only
/// add time, and the fastest inference shows how much it may have added.
double driftAllowance(const ProcessTimes& times)
{
    constexpr double leastFraction = 0.01;
    const double typical = mean(times.medians);
    return std::max(typical - times.fastest, leastFraction * typical);
}

} // namespace

std::string_view verdictName(Verdict verdict)
{
    constexpr std::array names{"faster", "slower", "no clear change", "cannot be judged"};
    return names.at(static_cast<std::size_t>(verdict));
}

std::optional<ConfidenceInterval> Change::percentInterval() const
{
    if (!interval || before.orZero() <= 0)
        return {};
    return ConfidenceInterval{100 * interval->low / *before, 100 * interval->high / *before};
}

Verdict Change::verdict() const
{
    if (!interval)
        return Verdict::NotJudged;
    return interval->high < 0 ? Verdict::Faster : interval->low > 0 ? Verdict::Slower : Verdict::NoClearChange;
}

std::optional<ConfidenceInterval> differenceInterval(const ProcessTimes& before, const ProcessTimes& after)
{
    if (before.medians.size() < 2 || after.medians.size() < 2)
        return {};
    const double delta = mean(after.medians) - mean(before.medians);
    const double margin = welchMargin(before.medians, after.medians);
    return ConfidenceInterval{delta - std::hypot(margin, driftAllowance(after)),
                              delta + std::hypot(margin, driftAllowance(before))};
}

} // namespace npuscope
