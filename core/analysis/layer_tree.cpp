#include "core/analysis/layer_tree.h"

#include "core/analysis/nodes.h"

namespace npuscope {

void addLayers(Result& result, const Run& run)
{
    auto [nodes, total] = timeNodes(run);
    if (nodes.empty())
        return;
    auto& layers = result.layers;
    layers.push_back({.level = Layer::Level::Model, .name = run.name, .type = "model", .placement = result.placement});
    layers[0].metrics.set("time", total);
    auto rest = total;
    for (auto& node : nodes) {
        node.layer.parent = 0;
        rest = rest - node.layer.metrics["time"];
        layers.push_back(std::move(node.layer));
    }
    layers.push_back({.level = Layer::Level::Remainder,
                      .parent = 0,
                      .name = "Not attributed",
                      .detail = "the interpreter, between nodes"});
    layers.back().metrics.set("time", rest);
    for (auto& layer : layers)
        layer.metrics.set("share", layer.metrics["time"] / total * 100);
    result.metrics.set("node_pass_time", total);
    result.metrics.set("unattributed_time", rest);
}

std::vector<std::size_t> leafLayers(const std::vector<Layer>& layers)
{
    std::vector<bool> isOpened(layers.size());
    for (const auto& layer : layers) {
        if (layer.level == Layer::Level::Layer)
            isOpened[layer.parent] = true;
    }
    std::vector<std::size_t> leaves;
    for (std::size_t index = 0; index < layers.size(); ++index) {
        const auto level = layers[index].level;
        if (level == Layer::Level::Layer || (level == Layer::Level::Node && !isOpened[index]))
            leaves.push_back(index);
    }
    return leaves;
}

} // namespace npuscope
