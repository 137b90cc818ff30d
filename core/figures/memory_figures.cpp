#include "core/figures/memory_figures.h"

#include "core/figures/captions.h"
#include "core/model/pmu_events.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

NoChart adviceFor(const Results& results)
{
    const auto onNpu =
        std::ranges::find_if(results, [](const ResultPtr& result) { return result->placement == Placement::Npu; });
    if (onNpu == results.end())
        return {"AXI0 and AXI1 are the Ethos-U's two memory ports. Measure a model on an i.MX 93, or have Vela "
                "estimate it, to see its traffic."};
    return {"No result has SRAM and DDR reads, which are events 40 and 62. Measure a model on an i.MX 93 with the "
            "counters pass to get them."};
}

BarSegment portSegment(const Metrics& metrics, const char* bytesName, int event, Meaning meaning)
{
    constexpr double bytesPerMegabyte = 1e6;
    auto segment = segmentOf(metrics, bytesName, meaning,
                             fmt::format("{} · {} beats", formatBytes(*metrics[bytesName]),
                                         formatCompact(metrics[pmu::metricName(event)].orZero())));
    segment.value /= bytesPerMegabyte;
    return segment;
}

const Result& highest(const Results& results, const char* metric, double sign = 1)
{
    return *std::ranges::max(results, {},
                             [&](const ResultPtr& result) { return sign * result->metrics[metric].orZero(); });
}

} // namespace

Results withMemoryReads(Results results)
{
    std::erase_if(results, [](const ResultPtr& result) {
        return !result->metrics["axi0_read_bytes"] || !result->metrics["axi1_read_bytes"];
    });
    return results;
}

Figure trafficFigure(const Results& all)
{
    const auto results = withMemoryReads(all);
    if (results.empty())
        return {.title = "Memory traffic", .chart = adviceFor(all)};
    BarChart chart{.axisTitle = "MB read per inference", .sideBySide = true};
    for (const auto& result : results) {
        chart.rows.push_back(
            {.label = rowLabel(*result, results),
             .key = result->id,
             .segments = {portSegment(result->metrics, "axi0_read_bytes", pmu::axi0Read, Meaning::Axi0),
                          portSegment(result->metrics, "axi1_read_bytes", pmu::axi1Read, Meaning::Axi1)}});
    }
    const auto warning = counterWarning(results);
    const auto& heaviest = highest(results, "axi1_read_bytes");
    auto legend = legendFor(chart.rows, {{Meaning::Axi0, "AXI0 (SRAM)"}, {Meaning::Axi1, "AXI1 (DDR)"}});
    return {.title = warning.empty()
                ? fmt::format("{} reads {} from DDR", heaviest.name, formatBytes(*heaviest.metrics["axi1_read_bytes"]))
                : "Counts labelled AXI0 and AXI1",
            .subtitle = "Read per inference; a beat is 16 bytes",
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = warning,
            .footer = footerFor(results)};
}

Figure axiRatioFigure(const Results& all)
{
    auto results = withMemoryReads(all);
    std::erase_if(results, [](const ResultPtr& result) { return !result->metrics["axi_read_ratio"]; });
    if (results.empty())
        return {.title = "AXI0/AXI1 ratio", .chart = adviceFor(all)};
    BarChart chart{.axisTitle = "AXI0 / AXI1 read beats", .marker = Marker{1, "1: equal"}};
    for (const auto& result : results) {
        const double ratio = *result->metrics["axi_read_ratio"];
        chart.rows.push_back(
            {.label = rowLabel(*result, results),
             .key = result->id,
             .segments = {segmentOf(result->metrics, "axi_read_ratio", ratio >= 1 ? Meaning::Axi0 : Meaning::Axi1, "")},
             .endLabel = formatNumber(ratio, 2)});
    }
    const auto warning = counterWarning(results);
    const auto& lowest = highest(results, "axi_read_ratio", -1);
    const bool leansOnDdr = *lowest.metrics["axi_read_ratio"] < 1;
    const auto verdict = leansOnDdr ? lowest.name + " reads more from DDR than from SRAM"
                                    : (results.size() == 1 ? lowest.name : "Every model") + " reads mostly from SRAM";
    auto legend = warning.empty()
        ? legendFor(chart.rows, {{Meaning::Axi0, "mostly SRAM"}, {Meaning::Axi1, "mostly DDR"}})
        : legendFor(chart.rows, {});
    return {.title = warning.empty() ? verdict : "Ratio of the counts labelled AXI0 and AXI1",
            .subtitle = warning.empty() ? "Where data comes from, not what limits the model" : "",
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = warning,
            .footer = footerFor(results)};
}

} // namespace npuscope
