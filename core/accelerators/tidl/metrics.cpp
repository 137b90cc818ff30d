#include "core/accelerators/tidl/analysis.h"
#include "core/analysis/model/latency.h"
#include "core/analysis/model/layer_builder.h"
#include "core/analysis/model/nodes.h"
#include "core/analysis/statistics.h"
#include "core/text/numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

namespace npuscope {
namespace {

constexpr std::array<std::pair<const char*, MetricName>, 3> subgraphSteps{
    {{"copy_in", metric::copyInTime}, {"process", metric::processTime}, {"copy_out", metric::copyOutTime}}};

std::vector<Json> subgraphReadings(const Run& run)
{
    std::vector<Json> readings;
    for (const auto& pass : tidlState(run).passes)
        readings.insert(readings.end(), pass.subgraphReadings.begin(), pass.subgraphReadings.end());
    return readings;
}

/// The controller's two counters may be swapped, so only their sum is trusted. Each has 32 bits and counts 64 bytes.
Value meanDdrBytes(const std::vector<Json>& readings)
{
    constexpr std::uint64_t counterMask = (std::uint64_t{1} << 38U) - 1;
    std::vector<double> totals;
    for (const auto& reading : readings) {
        const auto& start = reading["ddr_start"].items();
        const auto& end = reading["ddr_end"].items();
        if (start.size() != 2 || end.size() != 2)
            continue;
        const auto moved = [&](std::size_t way) {
            return (static_cast<std::uint64_t>(end[way].integer()) - static_cast<std::uint64_t>(start[way].integer()))
                & counterMask;
        };
        totals.push_back(static_cast<double>(moved(0) + moved(1)));
    }
    return totals.empty() || mean(totals) == 0 ? Value::unavailable("the DDR counters were not read")
                                               : Value::measured(mean(totals));
}

/// The subgraphs with their copy and processing times, which are truer from the counters pass than from the tables.
std::vector<SubgraphProfile> withStepTimes(std::vector<SubgraphProfile> subgraphs, const std::vector<Json>& readings)
{
    const auto count = readings.empty() ? 0 : readings[0]["process"].items().size();
    while (subgraphs.size() < count)
        subgraphs.push_back(
            {{.name = fmt::format("Subgraph {}", subgraphs.size()), .type = "TIDL", .placement = Placement::Npu}});
    for (std::size_t index = 0; index < count; ++index) {
        for (const auto& [key, metric] : subgraphSteps) {
            std::vector<double> times;
            for (const auto& reading : readings) {
                if (const auto& steps = reading[key].items(); index < steps.size())
                    times.push_back(steps[index].number().value_or(0) / nanosecondsPerMillisecond);
            }
            if (!times.empty())
                subgraphs[index].node.metrics.set(metric, Value::measured(mean(times)));
        }
    }
    return subgraphs;
}

void addPublishedTimes(Result& result, const Run& run)
{
    const auto& [board, artifacts, passes, loadTimes] = tidlState(run);
    if (!board || !artifacts)
        return;
    const auto times = publishedTimes(artifacts->folder, *board->chip);
    for (const auto& [milliseconds, source, method] : times)
        result.findings.push_back(
            {finding::publishedTime, Severity::Info,
             fmt::format("Published for the {}: {:g} ms, by {} ({}).", run.board.soc, milliseconds, source, method)});
    if (!times.empty())
        result.metrics.set(metric::publishedTime, {times[0].milliseconds, Origin::Entered});
}

/// Returns the subgraph's time.
Value addSubgraph(LayerBuilder& tree, const SubgraphProfile& subgraph, const Value& timeInProfile)
{
    const int node = tree.add(subgraph.node, Layer::Level::Node, 0);
    for (const auto& layer : subgraph.layers)
        tree.add(layer, Layer::Level::Layer, node);
    if (subgraph.unlistedCycles.orZero() != 0)
        tree.addGap(node, "layers without a row", metric::opCycles, subgraph.unlistedCycles);
    auto& metrics = tree[node].metrics;
    if (subgraph.layers.empty())
        metrics.set(metric::time, metrics[metric::processTime] ? metrics[metric::processTime] : timeInProfile);
    return metrics[metric::time];
}

} // namespace

void addTidlMetrics(Result& result, const Run& run, const std::vector<SubgraphProfile>& subgraphs)
{
    auto& metrics = result.metrics;
    const auto readings = subgraphReadings(run);
    const auto timed = withStepTimes(subgraphs, readings);
    const auto setSum = [&](MetricName name, const std::vector<Value>& parts) {
        if (!parts.empty())
            metrics.set(name, std::accumulate(parts.begin(), parts.end(), Value::zero()));
    };
    const auto ofSubgraphs = [&](MetricName metric) {
        std::vector<Value> parts;
        parts.reserve(timed.size());
        for (const auto& subgraph : timed)
            parts.push_back(subgraph.node.metrics[metric]);
        return parts;
    };
    const auto ofLayers = [&](MetricName metric) {
        std::vector<Value> parts;
        for (const auto& subgraph : subgraphs) {
            for (const auto& layer : subgraph.layers)
                parts.push_back(layer.metrics[metric]);
        }
        return parts;
    };
    if (!subgraphs.empty())
        setSum(metric::npuTotalCycles, ofSubgraphs(metric::opCycles));
    if (!subgraphs.empty() && subgraphs[0].node.metrics[metric::networkCycles])
        setSum(metric::networkCycles, ofSubgraphs(metric::networkCycles));
    setSum(metric::layerCycleSum, ofLayers(metric::opCycles));
    setSum(metric::macCount, ofLayers(metric::macCount));
    for (const auto& step : subgraphSteps)
        setSum(step.second, ofSubgraphs(step.second));
    metrics.set(metric::systemDdrBytes, meanDdrBytes(readings));
    if (!metrics[metric::systemDdrBytes])
        setSum(metric::systemDdrBytes, ofLayers(metric::systemDdrBytes));

    if (const auto offload = offloadOf(run)) {
        metrics.set(metric::subgraphCount, Value::measured(offload->subgraphs));
        metrics.set(metric::npuNodeCount, Value::measured(offload->offloadedNodes));
        metrics.set(metric::nodeCount, Value::measured(offload->nodes));
    }
    addPublishedTimes(result, run);
}

void addTidlLayers(Result& result, const Run& run, const std::vector<SubgraphProfile>& subgraphs)
{
    const auto timed = withStepTimes(subgraphs, subgraphReadings(run));
    const auto nodes = timeNodes(run);
    if (timed.empty() && nodes.nodes.empty())
        return;

    // The profile has the order of subgraphs and Arm-side operators; the tables have what is inside the subgraphs.
    LayerBuilder tree(result);
    Value parts = Value::zero();
    std::size_t next = 0;
    for (const auto& node : nodes.nodes) {
        const auto& time = node.layer.metrics[metric::time];
        const bool isOpened = node.layer.placement == Placement::Npu && next < timed.size();
        if (!isOpened)
            tree.add(node.layer, Layer::Level::Node, 0);
        parts = parts + (isOpened ? addSubgraph(tree, timed[next++], time) : time);
    }
    while (next < timed.size())
        parts = parts + addSubgraph(tree, timed[next++], {});

    const auto wall = result.metrics[metric::wallTimeMean] ? result.metrics[metric::wallTimeMean] : nodes.total;
    if (const auto handling = wall - parts) {
        tree.addRemainder(0, "copies, messaging", metric::time, handling, "Arm-side handling");
        result.metrics.set(metric::unattributedTime, handling);
        if (*handling < 0)
            result.findings.push_back(
                {finding::layersExceedModel, Severity::Warning,
                 fmt::format("The parts take {} ms longer in their own passes than the whole model does in the latency "
                             "pass. Observing slowed them, or the C7x's clock is faster than thought.",
                             formatBrief(-*handling))});
    } else {
        tree[0].detail = "its time on the C7x alone";
    }
    tree[0].metrics.set(metric::time, wall && parts ? wall : parts);
    tree[0].metrics.set(metric::opCycles, result.metrics[metric::npuTotalCycles]);
    tree.addShares();
}

} // namespace npuscope
