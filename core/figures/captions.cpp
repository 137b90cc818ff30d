#include "core/figures/captions.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/model/plausibility.h"
#include "core/run/delegates.h"
#include "core/run/finding_ids.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

namespace npuscope {
namespace {

std::string describeClock(const Value& hertz, const NpuSpec& npu)
{
    if (!hertz)
        return {};
    return npu.clockCaption + " " + formatFrequency(*hertz) + (hertz.restsOnAssumedClock() ? " (*assumed)" : "");
}

/// What did the work: the host's cores, a GPU, or the NPU and its clock.
std::string describeProcessor(const Result& result)
{
    if (result.placement == Placement::Cpu && result.headlineTime())
        return result.board.npu.value_or(NpuSpec{}).hostName + " only";
    if (result.runtime.delegate == unnamedDelegate)
        return "processor unknown";
    const bool isUnnamedNpu = result.source == RunSource::Log && result.npu.name.empty()
        && !result.runtime.delegate.empty() && !result.metrics[metric::npuClock];
    if (result.placement == Placement::Gpu || result.placement == Placement::Delegate || isUnnamedNpu)
        return std::string(placementName(result.placement));
    const auto clock = describeClock(result.metrics[metric::npuClock], result.npu);
    const bool isNamedAlready = contains(lowered(result.target + " " + clock), result.npu.id);
    return joined({isNamedAlready ? "" : result.npu.id, clock}, " · ");
}

/// The NPU's clock, or failing that its name.
std::string describeNpu(const BoardInfo& board)
{
    if (!board.npu)
        return "CPU only";
    return board.npuClockHz ? describeClock(board.npuClockHz, *board.npu) : board.npu->name;
}

std::string describeSource(const Result& result)
{
    const auto& board = result.board;
    const bool namesSoc = !board.soc.empty() && !contains(result.target, board.soc) && board.npu;
    if (!result.isOfModel()) {
        const auto& frames = result.metrics[metric::frames];
        return joined({result.target, namesSoc ? board.soc : "", board.describeRelease(),
                       frames ? formatCounted(static_cast<std::size_t>(*frames), "frame") + " from "
                               + describeFrameSource(result.frameSource)
                              : ""},
                      " · ");
    }
    return joined({result.target, namesSoc ? board.soc : "", board.describeRelease(), result.runtime.describe(),
                   describeProcessor(result)},
                  " · ");
}

void addOnce(std::vector<std::string>& list, std::string text)
{
    if (std::ranges::count(list, text) == 0)
        list.push_back(std::move(text));
}

} // namespace

std::string describeBoard(const BoardInfo& board, const RuntimeInfo& runtime)
{
    return joined({board.soc, board.describeRelease(), runtime.describe(), describeNpu(board),
                   board.temperatureCelsius ? formatNumber(*board.temperatureCelsius) + " °C" : ""},
                  " · ");
}

std::string footerFor(const Results& results)
{
    struct Group {
        std::string source;
        std::vector<std::string> origins;
        std::vector<double> runCounts;
    };
    std::vector<Group> groups;
    for (const auto& result : results) {
        if (result->status == RunStatus::Failed && results.size() > 1)
            continue;
        const auto source = (result->isReplay ? "Replay · " : "") + describeSource(*result);
        auto group = std::ranges::find(groups, source, &Group::source);
        if (group == groups.end())
            group = groups.insert(group, {.source = source});
        if (result->status != RunStatus::Failed && result->source != RunSource::Model)
            addOnce(group->origins, std::string(originName(result->origin())));
        if (result->status == RunStatus::Partial)
            addOnce(group->origins, "partial");
        if (const auto& samples = result->metrics[metric::samples])
            group->runCounts.push_back(*samples);
    }
    std::vector<std::string> parts;
    for (const auto& [source, origins, runCounts] : groups) {
        std::string runs;
        if (!runCounts.empty()) {
            const auto [fewest, most] = std::ranges::minmax(runCounts);
            runs = (fewest == most ? "" : formatNumber(fewest) + "–")
                + formatCounted(static_cast<std::size_t>(most), "run");
        }
        parts.push_back(joined({source, runs, joined(origins, ", ")}, " · "));
    }
    return joined(parts, "   |   ");
}

std::string counterWarning(const Results& results)
{
    const bool any = std::ranges::any_of(
        results, [](const ResultPtr& result) { return result->finding(finding::countersInconsistent) != nullptr; });
    if (any)
        return "Counters inconsistent: active + idle exceeds the cycle counter, so these counts are not what their "
               "labels say and may not be memory traffic.";
    const auto impossible =
        std::ranges::find_if(results, [](const ResultPtr& result) { return hasImpossibleFigure(*result); });
    if (impossible == results.end())
        return {};
    return "Impossible figure: " + (*impossible)->name
        + " uses over 100 % of the MACs or of a memory's bandwidth, so its counts do not fit the model or the NPU.";
}

std::string distinguishingTarget(const Result& result, const Results& among)
{
    const bool npusDiffer = std::ranges::any_of(among, [&](const ResultPtr& other) {
        return other->target == result.target && !other->npu.id.empty() && other->npu.id != result.npu.id;
    });
    if (npusDiffer)
        return joined({result.target, result.npu.id}, ", ");
    const bool targetsDiffer =
        std::ranges::any_of(among, [&](const ResultPtr& other) { return other->target != result.target; });
    return targetsDiffer ? result.target : "";
}

std::string rowLabel(const Result& result, const Results& among)
{
    const bool ended = result.status == RunStatus::Complete || result.status == RunStatus::Running;
    return joined({result.name + (ended ? "" : fmt::format(" ({})", statusName(result.status))),
                   distinguishingTarget(result, among)},
                  "\n");
}

ExternalMemory commonMemory(const Results& results)
{
    std::set<ExternalMemory> memories;
    for (const auto& result : results) {
        if (result->npu.traffic == NpuSpec::Traffic::OwnPorts)
            memories.insert(result->npu.externalMemory);
    }
    return memories.size() == 1 ? *memories.begin() : ExternalMemory::Unknown;
}

Meaning meaningOf(Placement placement)
{
    constexpr std::array meanings{Meaning::Npu, Meaning::Cpu, Meaning::Gpu, Meaning::Delegate};
    return meanings.at(static_cast<std::size_t>(placement));
}

std::map<Meaning, std::string> timeLabels()
{
    return {{Meaning::Npu, "NPU"},
            {Meaning::Cpu, "Host CPU"},
            {Meaning::Gpu, "GPU and host"},
            {Meaning::Delegate, "Delegate and host"},
            {Meaning::Whole, "NPU and host"}};
}

std::string describeMetric(const Metric& metric)
{
    const auto label = definitionOf(metric.name).label;
    if (!metric.value)
        return label + ": unavailable; " + metric.value.reason();
    return fmt::format("{}: {} ({}{})", label, formatWithUnit(metric), originName(metric.value.origin()),
                       metric.value.restsOnAssumedClock() ? ", clock assumed" : "");
}

std::string describeGain(const Value& milliseconds)
{
    return milliseconds ? "saves up to " + briefTime(milliseconds) : "";
}

std::string describeGain(const Advice& advice)
{
    return advice.isPriced && advice.gain ? "saves " + briefTime(advice.gain) : describeGain(advice.gain);
}

BarSegment segmentOf(const Metrics& metrics, MetricName name, Meaning meaning, std::string label)
{
    const auto& value = metrics[name];
    const auto* metric = metrics.find(name);
    return {value.orZero(), meaning, value.origin() > Origin::Sampled, std::move(label),
            metric ? describeMetric(*metric) : ""};
}

std::vector<BarSegment> timeSegments(const Metrics& metrics, MetricName totalName, Placement placement)
{
    const auto& total = metrics[totalName];
    const auto& npu = metrics[npuPartName(metrics)];
    const auto& host = metrics[hostPartName(metrics)];
    if (host && *host >= 0)
        return {segmentOf(metrics, npuPartName(metrics), Meaning::Npu, briefTime(npu)),
                segmentOf(metrics, hostPartName(metrics), Meaning::Cpu, briefTime(host))};
    if (!total)
        return {};
    const bool isNpuAlone = npu && *npu == *total;
    const bool isNpuAndHost = placement == Placement::Npu && !isNpuAlone;
    return {segmentOf(metrics, totalName, isNpuAndHost ? Meaning::Whole : meaningOf(placement), "")};
}

std::vector<LegendEntry> legendFor(const std::vector<BarRow>& rows, const std::map<Meaning, std::string>& labels)
{
    const auto anySegment = [&](auto test) {
        return std::ranges::any_of(rows, [&](const BarRow& row) { return std::ranges::any_of(row.segments, test); });
    };
    std::vector<LegendEntry> legend;
    for (const auto& entry : labels) {
        if (anySegment([&](const BarSegment& segment) { return segment.meaning == entry.first; }))
            legend.push_back({entry.second, entry.first});
    }
    if (anySegment([](const BarSegment& segment) { return segment.hatched; }))
        legend.push_back({"not measured", Meaning::Remainder, true});
    return legend;
}

std::string describeFrameSource(const std::string& source)
{
    if (source == "camera")
        return "a camera";
    return source == "file" ? "a file" : "an unknown source";
}

} // namespace npuscope
