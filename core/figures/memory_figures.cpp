#include "core/figures/memory_figures.h"

#include "core/analysis/model/layer_tree.h"
#include "core/figures/bar_limits.h"
#include "core/figures/captions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

constexpr double bytesPerMegabyte = 1e6;

NoChart adviceFor(const Results& results)
{
    const auto onNpu =
        std::ranges::find_if(results, [](const ResultPtr& result) { return result->placement == Placement::Npu; });
    if (onNpu == results.end())
        return {"AXI0 and AXI1 are the Ethos-U's two memory ports. Measure a model on an i.MX 93, or have Vela "
                "estimate it, to see its traffic."};
    return {"No result has the bytes read through AXI0 and AXI1. They come from Vela's summary, or from the counters "
            "pass on an i.MX 93."};
}

BarSegment portSegment(const Metrics& metrics, MetricName bytesName, MetricName beatsName, Meaning meaning)
{
    const auto& beats = metrics[beatsName];
    auto segment =
        segmentOf(metrics, bytesName, meaning,
                  formatBytes(*metrics[bytesName]) + (beats ? " · " + formatCompact(*beats) + " beats" : ""));
    segment.value /= bytesPerMegabyte;
    return segment;
}

/// "; a beat is 16 bytes", where all the results agree on that.
std::string describeBeat(const Results& results)
{
    const auto beatOf = [](const ResultPtr& result) { return result->npu.beatBytes.orZero(); };
    const auto [narrowest, widest] = std::ranges::minmax(results, {}, beatOf);
    if (beatOf(narrowest) == 0 || beatOf(narrowest) != beatOf(widest))
        return {};
    return fmt::format("; a beat is {} bytes", beatOf(widest));
}

constexpr const char* systemWide = "System-wide: read and written, by the C7x and everything else";

BarRow systemDdrRow(std::string label, std::string key, const Metrics& metrics)
{
    auto segment = segmentOf(metrics, metric::systemDdrBytes, Meaning::Axi1, "");
    auto bytes = formatBytes(segment.value);
    segment.value /= bytesPerMegabyte;
    return {std::move(label), std::move(key), {segment}, std::move(bytes)};
}

const Result& highest(const Results& results, MetricName metric, double sign = 1)
{
    return *std::ranges::max(results, {},
                             [&](const ResultPtr& result) { return sign * result->metrics[metric].orZero(); });
}

struct Ranking {
    MetricName metric;
    /// -1 to keep the lowest.
    double sign = 1;
    std::size_t most = mostBars;
    /// What sets the kept ones apart, after "The 15".
    std::string kept;
    std::string (*format)(double) = formatBytes;
};

/// `rows` has one for each result. Returns what became of the others, if there are any.
std::string keepRanked(std::vector<BarRow>& rows, const Results& results, const Ranking& ranking)
{
    std::vector<double> scores;
    scores.reserve(results.size());
    for (const auto& result : results)
        scores.push_back(ranking.sign * result->metrics[ranking.metric].orZero());
    std::vector<double> others;
    std::ranges::transform(keepHighestRows(rows, scores, ranking.most), std::back_inserter(others),
                           [&](std::size_t index) { return ranking.sign * scores[index]; });
    if (others.empty())
        return {};
    return fmt::format("The {} {}; not drawn: {} at {}.", rows.size(), ranking.kept, others.size(),
                       describeRange(others, ranking.format));
}

} // namespace

Results withMemoryReads(Results results)
{
    std::erase_if(results, [](const ResultPtr& result) {
        return !result->metrics[metric::axi0ReadBytes] || !result->metrics[metric::axi1ReadBytes];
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
             .segments = {portSegment(result->metrics, metric::axi0ReadBytes, metric::axi0ReadBeats, Meaning::Axi0),
                          portSegment(result->metrics, metric::axi1ReadBytes, metric::axi1ReadBeats, Meaning::Axi1)}});
    }
    const auto warning = counterWarning(results);
    const auto& heaviest = highest(results, metric::axi1ReadBytes);
    const auto memory = commonMemory(results);
    const auto axi1 = memory == ExternalMemory::Unknown ? "AXI1" : "AXI1 (" + memoryName(memory) + ")";
    const auto remark =
        keepRanked(chart.rows, results,
                   {.metric = metric::axi1ReadBytes, .most = (mostBars + 1) / 2, .kept = "highest on " + axi1});
    auto legend = legendFor(chart.rows, {{Meaning::Axi0, "AXI0 (SRAM)"}, {Meaning::Axi1, axi1}});
    return {.title = warning.empty() ? fmt::format("{} reads {} from {}", heaviest.name,
                                                   formatBytes(*heaviest.metrics[metric::axi1ReadBytes]),
                                                   memoryName(heaviest.npu.externalMemory))
                                     : "Counts labelled AXI0 and AXI1",
            .subtitle = joined({"Read per inference" + describeBeat(results), remark}, ". "),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = warning,
            .footer = footerFor(results)};
}

Figure axiRatioFigure(const Results& all)
{
    auto results = withMemoryReads(all);
    std::erase_if(results, [](const ResultPtr& result) { return !result->metrics[metric::axiReadRatio]; });
    if (results.empty())
        return {.title = "AXI0/AXI1 ratio", .chart = adviceFor(all)};
    BarChart chart{
        .axisTitle = "AXI0 / AXI1 read beats", .marker = Marker{1, "equal traffic"}, .isAboutShortest = true};
    for (const auto& result : results) {
        const double ratio = *result->metrics[metric::axiReadRatio];
        chart.rows.push_back({.label = rowLabel(*result, results),
                              .key = result->id,
                              .segments = {segmentOf(result->metrics, metric::axiReadRatio,
                                                     ratio >= 1 ? Meaning::Axi0 : Meaning::Axi1, "")},
                              .endLabel = formatNumber(ratio, 2)});
    }
    const auto warning = counterWarning(results);
    const auto& lowest = highest(results, metric::axiReadRatio, -1);
    const bool leansOnAxi1 = *lowest.metrics[metric::axiReadRatio] < 1;
    const auto subject = results.size() == 1 ? lowest.name : "Every model";
    const auto verdict = leansOnAxi1
        ? lowest.name + " reads more from " + memoryName(lowest.npu.externalMemory) + " than from SRAM"
        : subject + " reads mostly from SRAM";
    const auto remark = keepRanked(
        chart.rows, results, {.metric = metric::axiReadRatio, .sign = -1, .kept = "lowest", .format = [](double ratio) {
                                  return formatNumber(ratio, 2);
                              }});
    auto legend = warning.empty()
        ? legendFor(chart.rows,
                    {{Meaning::Axi0, "mostly SRAM"}, {Meaning::Axi1, "mostly " + memoryName(commonMemory(results))}})
        : legendFor(chart.rows, {});
    return {.title = warning.empty() ? verdict : "Ratio of the counts labelled AXI0 and AXI1",
            .subtitle =
                joined({warning.empty() ? "Where data comes from, not what limits the model" : "", remark}, ". "),
            .legend = std::move(legend),
            .chart = std::move(chart),
            .warning = warning,
            .footer = footerFor(results)};
}

Results withSystemDdr(Results results)
{
    std::erase_if(results, [](const ResultPtr& result) { return !result->metrics[metric::systemDdrBytes]; });
    return results;
}

Figure systemDdrFigure(const Results& all)
{
    const auto results = withSystemDdr(all);
    if (results.empty())
        return {.title = "DDR traffic",
                .chart = NoChart{"A C7x has no AXI0 and AXI1 counters, and this board gave no DDR counts. They come "
                                 "with the counters pass."}};
    BarChart chart{.axisTitle = "MB per inference"};
    for (const auto& result : results)
        chart.rows.push_back(systemDdrRow(rowLabel(*result, results), result->id, result->metrics));
    const auto remark = keepRanked(chart.rows, results, {.metric = metric::systemDdrBytes, .kept = "highest"});
    const auto& heaviest = highest(results, metric::systemDdrBytes);
    return {.title = fmt::format("{} of DDR traffic during {}", formatBytes(*heaviest.metrics[metric::systemDdrBytes]),
                                 heaviest.name),
            .subtitle = joined({systemWide, remark}, ". "),
            .chart = std::move(chart),
            .footer = footerFor(results)};
}

Figure layerDdrFigure(const ResultPtr& result)
{
    constexpr std::size_t mostRows = 10;
    auto indexes = result ? leafLayers(result->layers) : std::vector<std::size_t>{};
    const auto bytesOf = [&](std::size_t index) {
        return result->layers[index].metrics[metric::systemDdrBytes].orZero();
    };
    std::erase_if(indexes, [&](std::size_t index) { return bytesOf(index) == 0; });
    if (indexes.empty())
        return {.title = "DDR traffic by layer",
                .chart = NoChart{"Select a model that ran on a C7x with the layers pass. Only newer SDKs count DDR "
                                 "bytes for each layer."}};
    std::ranges::stable_sort(indexes, std::greater(), bytesOf);
    indexes.resize(std::min(indexes.size(), mostRows));
    BarChart chart{.axisTitle = "MB per inference"};
    for (const auto index : indexes)
        chart.rows.push_back(systemDdrRow(result->layers[index].label, "", result->layers[index].metrics));
    return {.title = "Most DDR traffic during layer " + result->layers[indexes[0]].name,
            .subtitle = result->name + ". " + systemWide,
            .chart = std::move(chart),
            .footer = footerFor({result})};
}

} // namespace npuscope
