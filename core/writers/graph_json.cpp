#include "core/writers/graph_json.h"

#include "core/analysis/model/model_graph.h"
#include "core/analysis/model/operator_types.h"

namespace npuscope {
namespace {

Json nodeAsJson(const ModelGraph& graph, std::size_t index)
{
    const auto& node = graph.nodes[index];
    const auto& info = graph.model->nodes[index];
    Json json = Json::Object{{"id", index},
                             {"name", info.name},
                             {"label", node.label},
                             {"type", info.type},
                             {"placement", placementName(node.placement)},
                             {"metrics", toJson(node.metrics)}};
    if (node.partition >= 0)
        json.set("partition", graph.partitions[node.partition].label);
    if (node.fusedInto >= 0)
        json.set("fused_into", node.fusedInto);
    if (!node.note.empty())
        json.set("note", node.note);
    return json;
}

} // namespace

Json graphAsJson(const Result& result)
{
    const auto graph = graphOf(result);
    Json::Array nodes;
    nodes.reserve(graph.nodes.size());
    for (std::size_t index = 0; index < graph.nodes.size(); ++index)
        nodes.push_back(nodeAsJson(graph, index));
    Json::Array edges;
    edges.reserve(graph.edges.size());
    for (const auto& [from, to, shape] : graph.edges)
        edges.emplace_back(Json::Object{{"from", from}, {"to", to}, {"shape", Json::arrayOf(shape)}});
    return Json::Object{{"nodes", std::move(nodes)},
                        {"edges", std::move(edges)},
                        {"remainder", Json::Object{{"metrics", toJson(graph.remainder)}}},
                        {"notes", Json::arrayOf(graph.gaps)}};
}

Json operatorTypesAsJson(const Result& result)
{
    Json::Array items;
    for (const auto& type : operatorTypesOf(result))
        items.emplace_back(Json::Object{{"type", type.type}, {"count", type.count}, {"metrics", toJson(type.metrics)}});
    return items;
}

} // namespace npuscope
