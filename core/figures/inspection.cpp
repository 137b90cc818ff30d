#include "core/figures/inspection.h"

#include "core/analysis/model/headline.h"
#include "core/analysis/model/layer_tree.h"
#include "core/run/metric_definitions.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope {
namespace {

using Facts = std::vector<Inspection::Fact>;

std::string sidesOf(const std::vector<int>& sides)
{
    return fmt::format("{}", fmt::join(sides, "×"));
}

std::string countOf(const Value& count)
{
    return count ? formatNumber(*count) : "";
}

Facts costFacts(const Metrics& metrics, const std::string& limit)
{
    const auto& time = metrics[metric::time];
    const auto& size = time ? time : metrics[metric::opCycles];
    const auto& use = metrics[metric::macUtilization];
    return {{"Time", time ? briefTime(time) : ""},
            {"Share", metrics[metric::share] ? formatNumber(*metrics[metric::share], 1) + " %" : ""},
            {"Cycles", countOf(metrics[metric::opCycles])},
            {"Origin", size ? std::string(originName(size.origin())) : ""},
            {"MAC use", use && metrics[metric::macCount].orZero() > 0 ? briefShare(use) : ""},
            {"Limit", limit}};
}

void append(Facts& facts, const Facts& more)
{
    facts.insert(facts.end(), more.begin(), more.end());
}

/// "Minimum, 4 × Mul", or nothing for a layer that is a single operation.
std::string describeOperations(const Result& result, int layer)
{
    std::vector<std::pair<std::string, int>> counts;
    int all = 0;
    for (int child = layer + 1; child < std::ssize(result.layers) && result.layers[child].parent == layer; ++child) {
        const auto& operation = result.layers[child];
        if (operation.level != Layer::Level::Operation)
            return {};
        const auto found = std::ranges::find(counts, operation.name, &std::pair<std::string, int>::first);
        ++(found == counts.end() ? counts.emplace_back(operation.name, 0) : *found).second;
        ++all;
    }
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [name, count] : counts)
        parts.push_back(count > 1 ? fmt::format("{} × {}", count, name) : name);
    return all > 1 ? joined(parts, ", ") : "";
}

Facts structureFacts(const NodeInfo& node, const Value& countedMacs)
{
    std::vector<std::string> inputs;
    inputs.reserve(node.inputs.size());
    for (const auto& input : node.inputs)
        inputs.push_back(describeShape(input.shape));
    constexpr std::size_t mostInputs = 6;
    if (inputs.size() > mostInputs)
        inputs = {formatCounted(inputs.size(), "tensor")};
    const double macs = node.macs.value_or(countedMacs.orZero());
    return {
        {"Kernel", sidesOf(node.kernel)},
        {"Stride", sidesOf(node.stride)},
        {"Dilation", sidesOf(node.dilation)},
        {"Activation", node.activation},
        {"Input", joined(inputs, "\n")},
        {"Output", joined({describeShape(node.outputShape), node.outputType}, " ")},
        {"Scale", node.scale > 0 ? fmt::format("{:.6g}", node.scale) : ""},
        {"Zero point", node.scale > 0 ? fmt::format("{:g}", node.zeroPoint) : ""},
        {"Weights", node.weightBytes > 0 ? formatBytes(static_cast<double>(node.weightBytes)) : ""},
        {"MACs", macs > 0 ? formatNumber(macs) : ""},
        {"Calls",
         node.calledOperators > 0 ? formatCounted(static_cast<std::size_t>(node.calledOperators), "operator") : ""}};
}

void addPorts(Inspection::Links& group, const std::vector<GraphPort>& ports, int node, const char* kind)
{
    for (const auto& port : ports) {
        if (std::ranges::count(port.nodes, node) > 0)
            group.links.push_back({fmt::format("The model's {} {}", kind, port.tensor.name)});
    }
}

std::vector<Inspection::Links> neighboursOf(const ModelGraph& graph, int index)
{
    Inspection::Links producers{"Reads from"};
    Inspection::Links consumers{"Feeds"};
    Inspection::Links fused{"Runs as one with"};
    addPorts(producers, graph.inputs, index, "input");
    addPorts(consumers, graph.outputs, index, "output");
    for (const auto& edge : graph.edges) {
        if (edge.to == index)
            producers.links.push_back({graph.nodes[edge.from].label, edge.from});
        if (edge.from == index)
            consumers.links.push_back({graph.nodes[edge.to].label, edge.to});
    }
    for (int other = 0; other < std::ssize(graph.nodes); ++other) {
        if (graph.nodes[other].fusedInto == index || graph.nodes[index].fusedInto == other)
            fused.links.push_back({graph.nodes[other].label, other});
    }
    return {producers, consumers, fused};
}

Inspection inspectNode(const Result& result, const ModelGraph& graph, int index)
{
    const auto& node = graph.nodes[index];
    const auto& info = graph.model->nodes[index];
    const auto place =
        node.partition >= 0 ? graph.partitions[node.partition].label : std::string(placementName(node.placement));
    Inspection inspection{.title = node.label,
                          .note = node.note,
                          .facts = {{"Type", info.type}, {"Runs on", place}},
                          .groups = neighboursOf(graph, index),
                          .tensorName = info.name};
    append(inspection.facts, costFacts(node.metrics, describeLimit(result, node.limit)));
    inspection.facts.push_back({"Runs as", node.layer >= 0 ? describeOperations(result, node.layer) : ""});
    append(inspection.facts, structureFacts(info, node.metrics[metric::macCount]));
    return inspection;
}

Inspection inspectLayer(const Result& result, int index)
{
    const auto& layer = result.layers[index];
    const bool isRemainder = layer.level == Layer::Level::Remainder;
    Inspection inspection{.title = layer.label,
                          .facts = {{isRemainder ? "Spent" : "Type", layer.type},
                                    {"Runs on", isRemainder ? "" : std::string(placementName(layer.placement))}},
                          .tensorName = layer.name == layer.label ? "" : layer.name};
    append(inspection.facts, costFacts(layer.metrics, describeLimit(result, layer.limit)));
    append(inspection.facts,
           {{"Runs as", describeOperations(result, index)},
            {"Detail", layer.detail},
            {"MACs", layer.metrics[metric::macCount].orZero() > 0 ? countOf(layer.metrics[metric::macCount]) : ""}});
    if (layer.level == Layer::Level::Operation)
        inspection.groups.push_back({"Part of", {{.text = result.layers[layer.parent].label, .layer = layer.parent}}});
    return inspection;
}

Inspection inspectSeveral(const Result& result, std::vector<int> layers)
{
    const auto shareOf = [&](int index) { return result.layers[index].metrics[metric::share].orZero(); };
    std::ranges::stable_sort(layers, std::greater(), shareOf);
    Metrics sums;
    Inspection::Links members{"Heaviest first"};
    members.links.reserve(layers.size());
    for (const int index : layers) {
        addAmounts(sums, result.layers[index].metrics);
        members.links.push_back(
            {.text = result.layers[index].label, .layer = index, .aside = formatNumber(shareOf(index), 1) + " %"});
    }
    const auto& type = result.layers[layers[0]].type;
    const bool isOneType = std::ranges::all_of(layers, [&](int index) { return result.layers[index].type == type; });
    return {.title = formatCounted(layers.size(), isOneType ? joined({type, "layer"}, " ") : "layer"),
            .facts = costFacts(sums, ""),
            .groups = {std::move(members)}};
}

Inspection inspectWhateverIsSelected(const Result& result, const ModelGraph& graph, const PartSet& parts)
{
    if (parts.layers.size() > 1)
        return inspectSeveral(result, parts.layers);
    const bool isOperator = parts.layers.empty()
        || (result.layers[parts.layers[0]].level != Layer::Level::Operation
            && !isWholePartition(result.layers[parts.layers[0]]));
    if (isOperator && parts.nodes.size() == 1 && parts.nodes[0] < std::ssize(graph.nodes))
        return inspectNode(result, graph, parts.nodes[0]);
    return parts.layers.empty() ? Inspection{} : inspectLayer(result, parts.layers[0]);
}

} // namespace

PartSet partsOfLayers(const Result& result, std::vector<int> layers)
{
    std::erase_if(layers, [&](int index) { return index < 0 || index >= std::ssize(result.layers); });
    PartSet parts{std::move(layers)};
    for (const int index : parts.layers) {
        const auto& layer = result.layers[index];
        const auto& holder = layer.level == Layer::Level::Operation ? result.layers[layer.parent] : layer;
        if (!isWholePartition(holder))
            parts.nodes.insert(parts.nodes.end(), holder.operators.begin(), holder.operators.end());
    }
    return parts;
}

PartSet partsOfNode(const ModelGraph& graph, int node)
{
    if (node < 0 || node >= std::ssize(graph.nodes))
        return {};
    const int carrier = graph.nodes[node].fusedInto >= 0 ? graph.nodes[node].fusedInto : node;
    const int layer = graph.nodes[carrier].layer;
    return {layer >= 0 ? std::vector{layer} : std::vector<int>{}, {node}};
}

Inspection inspect(const Result& result, const ModelGraph& graph, const PartSet& parts)
{
    constexpr std::size_t mostLinks = 30;
    auto inspection = inspectWhateverIsSelected(result, graph, parts);
    std::erase_if(inspection.facts, [](const Inspection::Fact& fact) { return fact.value.empty(); });
    std::erase_if(inspection.groups, [](const Inspection::Links& group) { return group.links.empty(); });
    for (auto& group : inspection.groups) {
        if (const auto count = group.links.size(); count > mostLinks) {
            group.links.resize(mostLinks);
            group.links.push_back({fmt::format("and {} more", count - mostLinks)});
        }
    }
    return inspection;
}

} // namespace npuscope
