#include "core/analysis/compare/change.h"

#include "core/analysis/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope {
namespace {

/// Student's t for a two-sided 95 %. There are 14 degrees of freedom at most; rounding down, and stopping at 10, err
/// on the wide side.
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

/// The larger share of the two runs' times that lies above the run's fastest inference.
double scatterOf(const ProcessTimes& before, const ProcessTimes& after)
{
    return 1 - std::min(before.fastest / mean(before.medians), after.fastest / mean(after.medians));
}

// The constants below are fitted to recorded timings; see docs/comparing.md.

/// The share of the time by which a run may drift unexplained. A contended cache shows in the scatter, not the pace.
double unexplainedDrift(double scatter)
{
    constexpr double least = 0.02;
    constexpr double ordinaryScatter = 0.12;
    return std::max(least, scatter - ordinaryScatter);
}

/// The least and the most that the processor's own pace explains of the change, in ms. Every model follows the clock.
/// One that also follows a shared core shows that in its scatter.
std::pair<double, double> explainedByPace(const ProcessTimes& before, const ProcessTimes& after)
{
    constexpr double sensitivityPerScatter = 4;
    const double sensitivity = std::min(1.0, sensitivityPerScatter * scatterOf(before, after));
    const double clock = after.pace->serial / before.pace->serial;
    const double shared = clock * std::pow(after.pace->parallel / before.pace->parallel / clock, sensitivity);
    const double time = mean(before.medians);
    return {time * (std::min(clock, shared) - 1), time * (std::max(clock, shared) - 1)};
}

/// The share of its frame time by which another process of the same program may be off. What moves the stretches within
/// a trace, such as a shared core, also moves whole traces. The limit keeps a large change clear in any scene.
double processAllowance(double unsteadiness)
{
    constexpr double least = 0.02;
    constexpr double most = 0.2;
    constexpr double ordinaryUnsteadiness = 0.02;
    constexpr double sharePerUnsteadiness = 3;
    return std::clamp(sharePerUnsteadiness * (unsteadiness - ordinaryUnsteadiness), least, most);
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
    if (interval->high < 0)
        return Verdict::Faster;
    return interval->low > 0 ? Verdict::Slower : Verdict::NoClearChange;
}

std::optional<ConfidenceInterval> differenceInterval(const ProcessTimes& before, const ProcessTimes& after)
{
    if (before.medians.size() < 2 || after.medians.size() < 2)
        return {};
    const double delta = mean(after.medians) - mean(before.medians);
    const double margin = welchMargin(before.medians, after.medians);
    if (!before.pace || !after.pace)
        return ConfidenceInterval{delta - std::hypot(margin, driftAllowance(after)),
                                  delta + std::hypot(margin, driftAllowance(before))};
    const auto [least, most] = explainedByPace(before, after);
    const double reach = std::hypot(margin, unexplainedDrift(scatterOf(before, after)) * mean(before.medians));
    // The interval always includes the measured delta, so that no verdict contradicts the measurement.
    return ConfidenceInterval{std::min(delta, delta - most - reach), std::max(delta, delta - least + reach)};
}

ConfidenceInterval cycleInterval(const CountedCycles& before, const CountedCycles& after)
{
    constexpr double shareBetweenProcesses = 0.005;
    const double delta = after.mean - before.mean;
    const double reach =
        std::hypot(2 * before.standardDeviation, 2 * after.standardDeviation, shareBetweenProcesses * before.mean);
    return {delta - reach, delta + reach};
}

std::optional<ConfidenceInterval> frameTimeInterval(const FrameStretches& before, const FrameStretches& after)
{
    if (before.means.size() < 2 || after.means.size() < 2)
        return {};
    const double settled = mean(after.means) - mean(before.means);
    const double share = processAllowance(std::max(before.unsteadiness, after.unsteadiness));
    const double reach =
        std::hypot(welchMargin(before.means, after.means), share * mean(before.means), share * mean(after.means));
    // The measured delta includes start-up, and no verdict may contradict it.
    const double delta = after.mean - before.mean;
    return ConfidenceInterval{std::min(delta, settled - reach), std::max(delta, settled + reach)};
}

} // namespace npuscope
