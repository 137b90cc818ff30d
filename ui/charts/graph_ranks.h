#pragma once

#include "core/figures/graph_cards.h"

#include <map>
#include <stop_token>

namespace npuscope {

/// A link's way down the ranks, with one vertex in each.
struct GraphRoute {
    std::vector<int> vertices;
    std::string shape;
};

/// Cards in ranks, one below the other. The first vertices are the cards; the others are lanes, by which a tensor
/// passes a rank.
struct RankedGraph {
    std::size_t cardCount = 0;
    /// For each vertex.
    std::vector<int> rankOf;
    /// For each vertex, those that it leads to in the next rank.
    std::vector<std::vector<int>> below;
    /// The vertices from left to right.
    std::vector<std::vector<int>> ranks;
    /// All the cards of a rank are in one group, or in none.
    std::vector<int> groupOfRank;
    std::map<int, std::size_t> firstRankOfGroup;
    std::vector<GraphRoute> routes;
    /// The links that are named at both ends and not drawn, because they are too long or too many.
    std::vector<GraphLink> stubs;

    bool isCard(int vertex) const { return vertex < static_cast<int>(cardCount); }
};

/// After a stop, the order within the ranks is left unfinished.
RankedGraph rankGraph(const FoldedGraph& graph, GraphMedium medium, const std::stop_token& stop = {});

} // namespace npuscope
