#include "core/analysis/model/layer_builder.h"

#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/utilization.h"

namespace npuscope {

LayerBuilder::LayerBuilder(Result& result)
    : m_result(result)
    , m_layers(result.layers)
    , m_millisecondsPerCycle(result.metrics[metric::npuTime] / result.metrics[metric::npuTotalCycles])
{
    if (result.metrics[metric::npuClock])
        m_millisecondsPerCycle = 1000 / result.metrics[metric::npuClock].asConversionFactor();
    m_layers.push_back(
        {.level = Layer::Level::Model, .name = result.name, .type = "model", .placement = result.placement});
}

int LayerBuilder::add(Layer layer, Layer::Level level, int parent)
{
    layer.level = level;
    layer.parent = parent;
    if (layer.metrics.find(metric::opCycles)) {
        layer.placement = Placement::Npu;
        layer.metrics.set(metric::time, layer.metrics[metric::opCycles] * m_millisecondsPerCycle);
        addLayerUtilization(layer.metrics, m_result.metrics[metric::macsPerCycle], m_result.npu);
    }
    if (const auto excess = layer.metrics[metric::estimatedCycles] - layer.metrics[metric::opCycles]) {
        layer.metrics.set(metric::estimateExcess, excess);
        layer.metrics.set(metric::estimateError, excess / layer.metrics[metric::opCycles] * 100);
    }
    layer.limit = judgeLimit(layer.metrics, m_result.npu);
    m_layers.push_back(std::move(layer));
    return static_cast<int>(m_layers.size()) - 1;
}

void LayerBuilder::addRemainder(int parent, const char* what, MetricName metric, const Value& amount, const char* name)
{
    Layer remainder{.name = name, .type = what};
    remainder.metrics.set(metric, amount);
    add(std::move(remainder), Layer::Level::Remainder, parent);
}

void LayerBuilder::addShares()
{
    const auto measure = sizeMetric(m_layers);
    const auto total = m_layers[0].metrics[measure];
    for (auto& layer : m_layers)
        layer.metrics.set(metric::share, layer.metrics[measure] / total * 100);
    Value sum = Value::zero();
    for (const auto index : rankedParts(m_layers)) {
        auto& metrics = m_layers[index].metrics;
        sum = metrics[metric::share] ? sum + metrics[metric::share] : sum;
        metrics.set(metric::cumulativeShare, metrics[metric::share] ? sum : metrics[metric::share]);
    }
}

} // namespace npuscope
