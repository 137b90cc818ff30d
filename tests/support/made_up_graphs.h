#pragma once

#include "core/figures/graph_figure.h"
#include "core/figures/graph_steps.h"

#include <fmt/format.h>

#include <random>

/// Graphs of any size and form, made on the spot.
namespace npuscope::test {

struct MadeUpOperator {
    std::string type;
    /// Of its tensor.
    std::string name;
    /// -1 is the model's input.
    std::vector<int> producers;
    /// 0 for one that was not timed.
    double milliseconds = 1;
    int side = 32;
};

/// A run on the CPU, of a model whose last operator writes its output. `rest` is the time outside the operators.
inline ResultPtr madeUpRun(const std::string& id, const std::vector<MadeUpOperator>& operators, double rest = 0)
{
    auto model = std::make_shared<ModelInfo>();
    model->hasStructure = true;
    model->inputs = {{"image", "int8", {1, 32, 32, 3}}};
    model->outputs = {{"scores", "int8", {1, 32, 32, 8}}};
    double whole = rest;
    for (const auto& op : operators)
        whole += op.milliseconds;
    auto result = std::make_shared<Result>();
    const auto addLayer = [&](Layer layer, double milliseconds) {
        layer.metrics.set(metric::time, Value::measured(milliseconds));
        layer.metrics.set(metric::share, Value::measured(100 * milliseconds / whole));
        layer.parent = result->layers.empty() ? -1 : 0;
        result->layers.push_back(std::move(layer));
    };
    addLayer({.level = Layer::Level::Model, .name = id, .label = id}, whole);
    for (const auto& op : operators) {
        const auto index = static_cast<int>(model->nodes.size());
        NodeInfo node{.type = op.type, .name = op.name, .outputShape = {1, op.side, op.side, 8}};
        for (const int producer : op.producers) {
            if (producer < 0) {
                node.inputs.push_back({.modelInput = 0});
                continue;
            }
            node.inputs.push_back({.node = producer, .shape = model->nodes[producer].outputShape});
            node.producers.push_back(producer);
        }
        const auto label = fmt::format("#{} {} {}", index, op.type, describeShape(node.outputShape));
        if (op.milliseconds > 0)
            addLayer({.name = op.name, .type = op.type, .operators = {index}, .label = label}, op.milliseconds);
        model->nodes.push_back(std::move(node));
    }
    model->nodes.back().modelOutputs = {0};
    if (rest > 0)
        addLayer({.level = Layer::Level::Remainder, .name = "Between nodes", .label = "Between nodes"}, rest);
    result->id = result->name = id;
    result->status = RunStatus::Complete;
    result->model = result->sourceModel = model;
    result->metrics.set(metric::wallTimeMean, Value::measured(whole));
    return result;
}

/// A stem, and then residual blocks of CONV_2D, PRELU and ADD.
inline std::vector<MadeUpOperator> residualNetwork(int blocks)
{
    std::vector<MadeUpOperator> operators{{"QUANTIZE", "stem", {-1}}};
    for (int block = 0; block < blocks; ++block) {
        const int input = 3 * block;
        operators.push_back({"CONV_2D", fmt::format("block{}/conv", block), {input}, 1});
        operators.push_back({"PRELU", fmt::format("block{}/prelu", block), {input + 1}, 2.0 + block % 5});
        operators.push_back({"ADD", fmt::format("block{}/add", block), {input, input + 2}, 0.5});
    }
    return operators;
}

/// Residual and inception blocks at random. The first operator also feeds every block, up to `hubReaders` of them.
inline std::vector<MadeUpOperator> blockNetwork(std::size_t count, int hubReaders = 0)
{
    std::mt19937 random(count);
    std::vector<MadeUpOperator> operators{{"QUANTIZE", "stem", {-1}}};
    const auto add = [&](const char* type, std::vector<int> producers) {
        operators.push_back({type, fmt::format("t{}", operators.size()), std::move(producers),
                             0.01 * static_cast<double>(1 + random() % 100)});
        return static_cast<int>(operators.size() - 1);
    };
    while (operators.size() < count) {
        const auto input = static_cast<int>(operators.size() - 1);
        std::vector<int> ends(1 + random() % 4, input);
        for (auto& end : ends) {
            for (auto depth = 1 + random() % 3; depth > 0; --depth)
                end = add(random() % 2 == 0 ? "CONV_2D" : "DEPTHWISE_CONV_2D", {end});
            if (hubReaders-- > 0)
                operators.back().producers.push_back(0);
        }
        const bool isResidual = ends.size() == 1;
        if (isResidual)
            ends.push_back(input);
        add(isResidual ? "ADD" : "CONCATENATION", ends);
    }
    return operators;
}

/// Up to four inputs and four outputs, each at any item. `below` draws a number under its argument.
template <typename Draw>
void addLooseEnds(GraphChart& chart, Draw below)
{
    for (auto* terminals : {&chart.inputs, &chart.outputs}) {
        for (int index = below(5); index > 0; --index)
            terminals->push_back(
                {"a_tensor_with_a_long_name:0", "8×8×3", "", {below(static_cast<int>(chart.items.size()))}});
    }
}

/// No sensible network: groups that interleave, long and crossing links, a hub, stray fusions and loose ends.
inline GraphChart tangledChart(unsigned seed)
{
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % static_cast<unsigned>(limit)); };
    const std::vector<std::string> types{"ADD", "CONV_2D", "DEPTHWISE_CONV_2D", std::string(90, 'W')};
    GraphChart chart{.unit = "ms"};
    for (int group = below(5); group > 0; --group)
        chart.groups.push_back({fmt::format("NPU partition {}", group), below(3) == 0 ? "" : "12.5 ms · 40.0 %"});
    const int count = 1 + below(150);
    const int reach = 1 + below(12);
    int group = -1;
    for (int index = 0; index < count; ++index) {
        const auto& type = types[below(20) == 0 ? 3 : below(3)];
        if (below(10) == 0)
            group = below(static_cast<int>(chart.groups.size()) + 1) - 1;
        GraphItem item{.title = fmt::format("#{} {}", index, type), .type = type, .group = group};
        if (below(10) == 0)
            item.note = "Input tensors must be of a type that the NPU supports, and this one has float32 in it.";
        if (index > 0 && below(8) == 0)
            item.fusedInto = below(2) == 0 ? index - 1 : below(index);
        else
            item.size = 0.01 * below(100);
        chart.whole += item.size.value_or(0);
        chart.items.push_back(item);
        for (int input = below(12) == 0 ? 0 : 1 + below(2); index > 0 && input > 0; --input) {
            const int from = below(15) == 0 ? below(index) : index - 1 - below(std::min(index, reach));
            chart.links.push_back({seed % 4 == 0 && below(4) == 0 ? 0 : from, index, fmt::format("{}×64×128", from)});
        }
    }
    addLooseEnds(chart, below);
    chart.nodeCount = chart.items.size();
    arrangeSteps(chart);
    return chart;
}

inline const GraphChart& graphChartOf(const Figure& figure)
{
    if (const auto* empty = std::get_if<NoChart>(&figure.chart))
        throw std::runtime_error(empty->advice);
    return *std::get<std::shared_ptr<const GraphChart>>(figure.chart);
}

} // namespace npuscope::test
