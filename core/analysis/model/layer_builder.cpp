#include "core/analysis/model/layer_builder.h"

#include "core/analysis/model/layer_tree.h"
#include "core/analysis/model/utilization.h"

namespace npuscope {
namespace {

/// Each part's own size, or that of its children where they are more. A negative remainder takes up nothing.
std::vector<Value> extentsOf(const std::vector<Layer>& layers, MetricName measure)
{
    constexpr double rounding = 1e-9;
    std::vector<Value> extents(layers.size(), Value::zero());
    for (auto index = layers.size(); index-- > 0;) {
        const auto& own = layers[index].metrics[measure];
        auto& extent = extents[index];
        if (own.orZero() < 0)
            extent = Value::unavailable("it is negative");
        else if (!own || extent.orZero() <= *own * (1 + rounding))
            extent = own;
        if (const int parent = layers[index].parent; parent >= 0 && extent)
            extents[parent] = extents[parent] + extent;
    }
    return extents;
}

} // namespace

LayerBuilder::LayerBuilder(Result& result)
    : m_result(result)
    , m_layers(result.layers)
    , m_millisecondsPerCycle(result.metrics[metric::npuTime] / result.metrics[metric::npuTotalCycles])
{
    if (result.metrics[metric::npuClock])
        m_millisecondsPerCycle = 1000 / result.metrics[metric::npuClock].asConversionFactor();
    m_layers.push_back({.level = Layer::Level::Model,
                        .name = result.name,
                        .type = "model",
                        .placement = result.placement,
                        .label = result.name});
}

int LayerBuilder::add(Layer layer, Layer::Level level, int parent)
{
    layer.level = level;
    layer.parent = parent;
    layer.label = layer.name;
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

void LayerBuilder::addGap(int parent, const char* what, MetricName metric, const Value& amount)
{
    addRemainder(parent, what, metric, amount);
    m_layers.back().isGap = true;
}

void LayerBuilder::addShares()
{
    setShares(m_layers);
}

void setShares(std::vector<Layer>& layers)
{
    const auto extents = extentsOf(layers, sizeMetric(layers));
    for (std::size_t index = 0; index < layers.size(); ++index)
        layers[index].metrics.set(metric::share, extents[index] / extents[0] * 100);
    Value sum = Value::zero();
    for (const auto index : rankedParts(layers)) {
        auto& metrics = layers[index].metrics;
        sum = metrics[metric::share] ? sum + metrics[metric::share] : sum;
        metrics.set(metric::cumulativeShare, metrics[metric::share] ? sum : metrics[metric::share]);
    }
}

} // namespace npuscope
