#include "core/accelerators/ethos/counters.h"

#include "core/accelerators/ethos/board_facts.h"
#include "core/accelerators/ethos/chip.h"
#include "core/accelerators/ethos/pmu_events.h"
#include "core/accelerators/ethos/state.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// Event counters have 32 bits. None counts faster than the clock, so none wraps before the cycle counter gets here.
constexpr std::uint64_t wrapCycles = std::uint64_t{1} << 32U;

bool isZeroed(NpuInference inference)
{
    return std::ranges::any_of(inference, [](const NpuReading& reading) {
        return reading.hasCycles ? reading.cycles == 0
                                 : reading.hasCounts && reading.counts == decltype(reading.counts){};
    });
}

bool repeats(NpuInference first, NpuInference second)
{
    return std::ranges::equal(first, second, [](const NpuReading& left, const NpuReading& right) {
        return left.hasCycles && right.hasCycles && left.cycles == right.cycles && left.hasCounts == right.hasCounts
            && left.counts == right.counts;
    });
}

struct Mean {
    double sum = 0;
    double count = 0;
    /// Of the values' distances from their mean.
    double sumOfSquares = 0;

    void add(double value)
    {
        if (count > 0)
            sumOfSquares += (value - sum / count) * (value - sum / count) * count / (count + 1);
        sum += value;
        ++count;
    }
    Value value() const { return Value::measured(sum / count); }
};

struct Totals {
    Mean cycles;
    /// By metric name, in the order in which they were counted.
    std::vector<std::pair<std::string, Mean>> counts;
    bool wrapped = false;

    /// Its place in `counts`.
    std::size_t placeOf(const std::string& name)
    {
        const auto found = std::ranges::find(counts, name, &std::pair<std::string, Mean>::first);
        const auto place = static_cast<std::size_t>(found - counts.begin());
        if (place == counts.size())
            counts.emplace_back(name, Mean{});
        return place;
    }
};

std::string unnamedCount(std::size_t slot)
{
    return fmt::format("pmu_counter_{}", slot);
}

/// A count is named from its event's number. Without one it has only its position.
std::vector<std::string> countNames(const EthosPass& pass, const SuppliedFacts& supplied)
{
    auto events = (pass.events ? pass.events : supplied.events).value_or(std::vector<int>(pmu::countersPerPass, -1));
    std::erase(events, 0);
    std::vector<std::string> names;
    for (std::size_t slot = 0; slot < std::min(pmu::countersPerPass, events.size()); ++slot)
        names.push_back(events[slot] > 0 && events[slot] < pmu::eventCount ? pmu::metricName(events[slot])
                                                                           : unnamedCount(slot));
    return names;
}

void addPass(Totals& totals, const EthosPass& pass, const std::vector<std::string>& names)
{
    std::vector<std::size_t> places;
    for (const auto inference : pass.inferences) {
        if (isZeroed(inference))
            continue;
        const auto sumOf = [&](auto numberOf) {
            double sum = 0;
            for (const auto& reading : inference)
                sum += static_cast<double>(numberOf(reading));
            return sum;
        };
        if (std::ranges::all_of(inference, [](const NpuReading& reading) { return reading.hasCycles; }))
            totals.cycles.add(sumOf([](const NpuReading& reading) { return reading.cycles; }));
        if (std::ranges::any_of(inference, [](const NpuReading& reading) { return !reading.hasCounts; }))
            continue;
        while (places.size() < names.size())
            places.push_back(totals.placeOf(names[places.size()]));
        totals.wrapped |=
            std::ranges::any_of(inference, [](const NpuReading& reading) { return reading.cycles >= wrapCycles; });
        for (std::size_t slot = 0; slot < names.size(); ++slot)
            totals.counts[places[slot]].second.add(
                sumOf([&](const NpuReading& reading) { return reading.counts[slot]; }));
    }
}

/// A clock that is not both read and watched may have risen to the chip's fastest while the model was timed.
double fastestClockHz(const Run& run)
{
    const auto& atStart = run.board.npuClockHz;
    const auto watched = std::ranges::find_if(run.system.series, [](const SystemSeries& series) {
        return series.kind == SystemSeries::Kind::Clock && series.name == "NPU" && !series.points.empty();
    });
    if (watched == run.system.series.end())
        return std::max(atStart.orZero(), imx93().assumedClockHzByDriveMode.front());
    return std::max(atStart.orZero(), std::ranges::max(watched->points, {}, &Point::y).y * 1e6);
}

} // namespace

NpuHealth checkNpuHealth(const Run& run)
{
    NpuHealth health;
    for (const auto& pass : ethosState(run).passes) {
        const auto& list = pass.inferences;
        const auto count = list.size();
        health.inferences += count;
        // Each traced inference has an interpreter of its own, and so no earlier counts to repeat.
        const bool canRepeat = pass.kind != PassKind::Layers && keepsStaleCounts(run.board);
        int repeatsInARow = 0;
        for (std::size_t i = 0; i < count; ++i) {
            repeatsInARow = i > 0 && canRepeat && repeats(list[i], list[i - 1]) ? repeatsInARow + 1 : 0;
            if (isZeroed(list[i]))
                ++health.zeroed;
            else if (repeatsInARow >= 3)
                ++health.stale;
        }
    }
    return health;
}

double leastNpuTime(const Run& run)
{
    // An inference that has the memory to itself may take fewer cycles than any that was counted.
    constexpr double leastShareOfCounted = 0.9;
    std::optional<double> fewest;
    for (const auto& pass : ethosState(run).passes) {
        if (pass.kind != PassKind::Counters)
            continue;
        for (const auto inference : pass.inferences) {
            double cycles = 0;
            for (const auto& reading : inference)
                cycles += static_cast<double>(reading.cycles);
            if (!isZeroed(inference))
                fewest = std::min(cycles, fewest.value_or(cycles));
        }
    }
    return leastShareOfCounted * fewest.value_or(0) / fastestClockHz(run) * 1000;
}

void addCounts(Result& result, const Run& run)
{
    // The cycle counter comes from one pass: that which counted active and idle, so that they are parts of it.
    // Traced passes come last, and are used only when there is no other, because tracing slows the NPU.
    Totals totals;
    for (const auto& pass : ethosState(run).passes) {
        const auto earlier = std::exchange(totals.cycles, {});
        addPass(totals, pass, countNames(pass, run.supplied));
        const bool countsIdle = pass.events && std::ranges::count(*pass.events, pmu::idle) > 0;
        if (earlier.count > 0 && (!countsIdle || totals.cycles.count == 0))
            totals.cycles = earlier;
    }
    if (totals.cycles.count > 0)
        result.metrics.set(metric::npuTotalCycles, totals.cycles.value());
    if (const auto& cycles = totals.cycles; cycles.count > 1)
        result.metrics.set(metric::npuCyclesStddev,
                           Value::measured(std::sqrt(cycles.sumOfSquares / (cycles.count - 1))));
    for (const auto& [name, count] : totals.counts)
        result.metrics.set(name,
                           totals.wrapped ? Value::unavailable("the 32-bit counter may have wrapped") : count.value());
    if (run.source == RunSource::Log && (totals.cycles.count > 0 || !totals.counts.empty()))
        result.metrics.set(
            metric::samples,
            Value::measured(std::max(totals.cycles.count, totals.counts.empty() ? 0 : totals.counts[0].second.count)));

    if (totals.wrapped) {
        result.findings.push_back({finding::counterWrap, Severity::Warning,
                                   "One NPU operator runs for more than 2³² cycles, so the 32-bit event counters may "
                                   "have wrapped and are withheld. The cycle counter has 48 bits and is sound."});
    }
    if (result.metrics.find(unnamedCount(0))) {
        result.findings.push_back({finding::eventsUnknown, Severity::Warning,
                                   "The log does not say which events it counted, so its counts have no names. Save "
                                   "the delegate's standard error beside it, or state them (--events)."});
    }
}

std::optional<Finding> checkCounterConsistency(const Metrics& metrics, bool canBeRelabelled)
{
    const auto excess =
        metrics[metric::npuActiveCycles] + metrics[metric::npuIdleCycles] - metrics[metric::npuTotalCycles];
    if (!excess || *excess <= 0)
        return std::nullopt;
    return Finding{finding::countersInconsistent, Severity::Warning,
                   fmt::format("Active + idle exceeds the cycle counter by {} cycles, which true active and idle "
                               "counts cannot do. The counters were probably set to other events than their labels "
                               "say, so the AXI figures may not be memory traffic. {}",
                               formatNumber(*excess),
                               canBeRelabelled
                                   ? "State the events that were really counted (--events), or measure again."
                                   : "Check which events were counted.")};
}

} // namespace npuscope
