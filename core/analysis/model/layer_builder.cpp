#include "core/analysis/model/layer_builder.h"

#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/utilization.h"

namespace npuscope {

LayerBuilder::LayerBuilder(Result& result)
    : m_result(result)
    , m_layers(result.layers)
    , m_millisecondsPerCycle(result.metrics["npu_time"] / result.metrics["npu_total_cycles"])
{
    if (result.metrics["npu_clock"])
        m_millisecondsPerCycle = 1000 / result.metrics["npu_clock"].asConversionFactor();
    m_layers.push_back(
        {.level = Layer::Level::Model, .name = result.name, .type = "model", .placement = result.placement});
}

int LayerBuilder::add(Layer layer, Layer::Level level, int parent)
{
    layer.level = level;
    layer.parent = parent;
    if (layer.metrics.find("op_cycles")) {
        layer.placement = Placement::Npu;
        layer.metrics.set("time", layer.metrics["op_cycles"] * m_millisecondsPerCycle);
        addLayerUtilization(layer.metrics, m_result.metrics["macs_per_cycle"], m_result.npu);
    }
    if (const auto excess = layer.metrics["estimated_cycles"] - layer.metrics["op_cycles"]) {
        layer.metrics.set("estimate_excess", excess);
        layer.metrics.set("estimate_error", excess / layer.metrics["op_cycles"] * 100);
    }
    layer.limit = judgeLimit(layer.metrics, m_result.npu);
    m_layers.push_back(std::move(layer));
    return static_cast<int>(m_layers.size()) - 1;
}

void LayerBuilder::addRemainder(int parent, const char* what, const char* metric, const Value& amount, const char* name)
{
    Layer remainder{.name = name, .type = what};
    remainder.metrics.set(metric, amount);
    add(std::move(remainder), Layer::Level::Remainder, parent);
}

void LayerBuilder::addShares()
{
    const auto* measure = sizeMetric(m_layers);
    const auto total = m_layers[0].metrics[measure];
    for (auto& layer : m_layers)
        layer.metrics.set("share", layer.metrics[measure] / total * 100);
    Value sum = 0;
    for (const auto index : rankedParts(m_layers)) {
        auto& metrics = m_layers[index].metrics;
        sum = metrics["share"] ? sum + metrics["share"] : sum;
        metrics.set("cumulative_share", metrics["share"] ? sum : metrics["share"]);
    }
}

} // namespace npuscope
