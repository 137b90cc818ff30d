#include "core/figures/efficiency_figures.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/plausibility.h"
#include "core/analysis/model/utilization.h"
#include "core/figures/bar_limits.h"
#include "core/figures/captions.h"
#include "core/figures/layer_colours.h"
#include "core/run/counter_set.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

Meaning meaningOf(MemoryPort port)
{
    if (port == MemoryPort::None)
        return Meaning::Npu;
    return port == MemoryPort::Axi0 ? Meaning::Axi0 : Meaning::Axi1;
}

std::vector<BarRow> stallRows(const Result& result)
{
    std::vector<BarRow> rows;
    for (const auto& event : result.npu.counters->events) {
        const auto share = result.metrics[event.metric] / result.metrics[metric::npuTotalCycles] * 100;
        if (!share || event.stall.empty())
            continue;
        auto segment = segmentOf(result.metrics, event.metric, meaningOf(event.port), "");
        segment.value = *share;
        auto label = event.stall;
        if (constexpr std::string_view port = "AXI1";
            label.starts_with(port) && result.npu.externalMemory == ExternalMemory::Ddr)
            label.replace(0, port.size(), "DDR");
        rows.push_back({.label = label, .segments = {segment}, .endLabel = formatNumber(*share, 1) + " %"});
    }
    return rows;
}

std::optional<RooflinePoint> pointOf(const std::string& name, const Value& macs, const Value& cycles,
                                     const Value& ddrBytes)
{
    const auto intensity = macs / ddrBytes;
    const auto rate = macs / cycles;
    if (!intensity || !rate || *intensity <= 0 || *rate <= 0)
        return std::nullopt;
    return RooflinePoint{.position = {*intensity, *rate},
                         .hollow = rate.origin() > Origin::Sampled,
                         .tooltip = fmt::format("{}\n{} MACs a cycle ({})\n{} MACs a DDR byte ({})", name,
                                                formatBrief(*rate), originName(rate.origin()), formatBrief(*intensity),
                                                originName(intensity.origin()))};
}

Value ddrBytesOf(const Result& result)
{
    return result.metrics[metric::axi1ReadBytes] + result.metrics[metric::axi1WriteBytes];
}

/// A roofline has one pair of limits: those of the preferred result if it can be drawn, or else of the first that can.
Results underOneRoof(Results results, const ResultPtr& preferred)
{
    std::erase_if(results, [](const ResultPtr& result) {
        const auto& metrics = result->metrics;
        return !result->npu.ddrBytesPerCycle || result->finding(finding::countersInconsistent)
            || hasImpossibleFigure(*result)
            || !pointOf("", metrics[metric::macCount], metrics[metric::npuTotalCycles], ddrBytesOf(*result));
    });
    if (results.empty())
        return results;
    const auto limitsOf = [](const ResultPtr& result) {
        return std::pair(result->metrics[metric::macsPerCycle].orZero(), result->npu.ddrBytesPerCycle.orZero());
    };
    const auto limits = limitsOf(std::ranges::count(results, preferred) > 0 ? preferred : results.front());
    std::erase_if(results, [&](const ResultPtr& result) { return limitsOf(result) != limits; });
    return results;
}

/// The preferred result, and the others with the most cycles.
Results longestRunning(const Results& results, const ResultPtr& preferred)
{
    std::vector<double> cycles;
    cycles.reserve(results.size());
    for (const auto& result : results)
        cycles.push_back(result == preferred ? HUGE_VAL : result->metrics[metric::npuTotalCycles].orZero());
    const auto isKept = amongHighest(cycles, mostBars);
    Results kept;
    for (std::size_t index = 0; index < results.size(); ++index) {
        if (isKept[index])
            kept.push_back(results[index]);
    }
    return kept;
}

NoChart whyNoRoofline(const Results& results)
{
    for (const auto& result : results) {
        if (const auto* impossible = result->finding(finding::impossibleFigure);
            impossible && hasImpossibleFigure(*result))
            return {impossible->message};
    }
    return {"A roofline takes MACs, cycles, and a system with DDR of known bandwidth. Measure a model on an i.MX 93 "
            "with the bus counters, or have Vela estimate it."};
}

} // namespace

Figure stallsFigure(const ResultPtr& result)
{
    BarChart chart{.axisTitle = "% of the NPU's cycles"};
    if (result && result->npu.counters)
        chart.rows = stallRows(*result);
    if (chart.rows.empty())
        return {.title = "Stalls",
                .chart = NoChart{"Stalls are counted on an i.MX 93. Choose Full and run the model, or add the stalls "
                                 "preset to the PMU events."}};

    constexpr std::size_t mostRows = 12;
    std::ranges::stable_sort(chart.rows, std::greater(), [](const BarRow& row) { return row.segments[0].value; });
    const auto counted = chart.rows.size();
    chart.rows.resize(std::min(counted, mostRows));
    auto legend = legendFor(chart.rows,
                            {{Meaning::Npu, "Inside the NPU"},
                             {Meaning::Axi0, "SRAM"},
                             {Meaning::Axi1, memoryName(result->npu.externalMemory)}});
    auto title = fmt::format("Top stall: {}, {}", chart.rows[0].label, chart.rows[0].endLabel);
    return {.title = std::move(title),
            .subtitle = fmt::format("{}; {} counted, which overlap", result->name, formatCounted(counted, "cause")),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = counterWarning({result}),
            .footer = footerFor({result})};
}

Figure rooflineFigure(const Results& results, const ResultPtr& withLayers)
{
    Roofline chart;
    std::vector<LegendEntry> legend{{"Model", Meaning::Whole}};
    const auto underRoof = underOneRoof(results, withLayers);
    const auto drawable = longestRunning(underRoof, withLayers);
    if (!drawable.empty() && withLayers && withLayers->npu.id == drawable.front()->npu.id
        && withLayers->npu.ddrBytesPerCycle.orZero() == drawable.front()->npu.ddrBytesPerCycle.orZero()) {
        for (const auto index : leafLayers(withLayers->layers)) {
            const auto& layer = withLayers->layers[index];
            // Vela also counts MACs for pooling and copies, which do not use the MAC array as convolutions do.
            if (const auto kind = meaningOf(layer, FlameColour::Kind);
                kind != Meaning::Convolution && kind != Meaning::Depthwise)
                continue;
            if (!impossibleFigures(layer.metrics, withLayers->npu).empty())
                continue;
            if (auto point = pointOf(layer.label, layer.metrics[metric::macCount], layer.metrics[metric::opCycles],
                                     layer.metrics[metric::ddrBytes])) {
                point->weight = std::clamp(layer.metrics[metric::share].orZero() / 100, 0.0, 1.0);
                chart.points.push_back(std::move(*point));
            }
        }
        if (!chart.points.empty())
            legend.push_back({"Convolutions of " + withLayers->name, Meaning::Npu});
    }
    Results shown;
    for (const auto& result : drawable) {
        const auto& metrics = result->metrics;
        auto point = pointOf(joined({result->name, result->target}, "\n"), metrics[metric::macCount],
                             metrics[metric::npuTotalCycles], ddrBytesOf(*result));
        const bool isSuperseded = result->source == RunSource::Estimate && result != withLayers
            && std::ranges::any_of(drawable, [&](const ResultPtr& other) {
                                      return other->name == result->name && other->source == RunSource::Board
                                          && other->metrics[metric::ddrUtilization];
                                  });
        if (!point || isSuperseded)
            continue;
        point->label = result->name;
        point->key = result->id;
        chart.bytesPerCycle = *result->npu.ddrBytesPerCycle;
        chart.peak = metrics[metric::macsPerCycle].orZero();
        chart.points.push_back(std::move(*point));
        shown.push_back(result);
    }
    if (shown.empty())
        return {.title = "Roofline", .chart = whyNoRoofline(results)};

    const auto& subject = std::ranges::count(shown, withLayers) > 0 ? *withLayers : *shown.front();
    const bool anyHollow = std::ranges::any_of(chart.points, &RooflinePoint::hollow);
    return {.title = fmt::format("{} uses {} % of the MACs", subject.name,
                                 formatNumber(subject.metrics[metric::macUtilization].orZero(), 1)),
            .subtitle = joined({describeLimit(subject, subject.limit), anyHollow ? "hollow marks are estimates" : "",
                                legend.size() > 1 ? "layers' DDR bytes are estimated" : "",
                                drawable.size() < underRoof.size()
                                    ? formatCounted(underRoof.size() - drawable.size(), "faster run") + " not drawn"
                                    : ""},
                               "; "),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .footer = footerFor(shown)};
}

std::vector<std::size_t> rankDisagreements(const Result& result)
{
    auto indexes = leafLayers(result.layers);
    std::erase_if(indexes, [&](std::size_t index) {
        const auto& metrics = result.layers[index].metrics;
        return !metrics[metric::estimateExcess] || !metrics[metric::opCycles] || !metrics[metric::estimatedCycles];
    });
    std::ranges::stable_sort(indexes, std::greater(), [&](std::size_t index) {
        return std::abs(*result.layers[index].metrics[metric::estimateExcess]);
    });
    return indexes;
}

Figure estimateFigure(const ResultPtr& result)
{
    auto indexes = result ? rankDisagreements(*result) : std::vector<std::size_t>{};
    if (indexes.empty())
        return {.title = "Estimate against measurement",
                .chart = NoChart{"Measure an uncompiled model on an i.MX 93. Vela compiles it first, and its estimate "
                                 "for each layer appears here beside the measurement."}};

    constexpr std::size_t mostRows = 6;
    indexes.resize(std::min(indexes.size(), mostRows));
    BarChart chart{.axisTitle = "thousand cycles", .sideBySide = true};
    for (const auto index : indexes) {
        const auto& layer = result->layers[index];
        auto& row = chart.rows.emplace_back(BarRow{.label = layer.label});
        for (const auto& [metric, meaning] :
             {std::pair{metric::opCycles, Meaning::Npu}, {metric::estimatedCycles, Meaning::Whole}}) {
            row.segments.push_back(segmentOf(layer.metrics, metric, meaning, formatCompact(*layer.metrics[metric])));
            row.segments.back().value /= 1000;
        }
    }
    const auto& error = result->metrics[metric::estimateError];
    return {.title = error ? fmt::format("{}'s estimate for {} is {} % too {}", result->estimatorName, result->name,
                                         formatNumber(std::abs(*error)), *error < 0 ? "low" : "high")
                           : "Estimate against measurement",
            .subtitle = "The layers that differ most",
            .legend = {{"Sampled on the board", Meaning::Npu}, {result->estimator, Meaning::Whole, true}},
            .chart = std::move(chart),
            .footer = footerFor({result}) + ", layers sampled and estimated"};
}

} // namespace npuscope
