#include "ui/charts/graph_ranks.h"

#include "ui/charts/igraph_adapter.h"

#include <algorithm>
#include <map>

namespace npuscope {
namespace {

/// Puts each card below its producers. A group gets ranks of its own, so that its box encloses no other card.
void assignRanks(RankedGraph& ranked, const FoldedGraph& graph, std::size_t widest)
{
    std::vector<std::vector<int>> producers(graph.cards.size());
    std::vector<int> firstReader(graph.cards.size(), -1);
    for (const auto& link : graph.links) {
        producers[link.to].push_back(link.from);
        if (firstReader[link.from] < 0 || link.to < firstReader[link.from])
            firstReader[link.from] = link.to;
    }
    ranked.rankOf.assign(graph.cards.size(), -1);
    int bandStart = 0;
    for (int card = 0; card < std::ssize(graph.cards); ++card) {
        const int group = graph.cards[card].group;
        if (card > 0 && group != graph.cards[card - 1].group)
            bandStart = static_cast<int>(ranked.ranks.size());
        int rank = bandStart;
        for (const int producer : producers[card])
            rank = std::max(rank, ranked.rankOf[producer] + 1);
        // A card that reads nothing goes beside the other producers of its first reader.
        if (producers[card].empty() && firstReader[card] >= 0) {
            for (const int sibling : producers[firstReader[card]])
                rank = std::max(rank, ranked.rankOf[sibling]);
        }
        while (rank < std::ssize(ranked.ranks) && ranked.ranks[rank].size() >= widest)
            ++rank;
        if (rank == std::ssize(ranked.ranks)) {
            ranked.ranks.emplace_back();
            ranked.groupOfRank.push_back(group);
            ranked.firstRankOfGroup.try_emplace(group, rank);
        }
        ranked.ranks[rank].push_back(card);
        ranked.rankOf[card] = rank;
    }
}

/// Sets the stubs aside, and returns the links that are to be drawn.
std::vector<GraphLink> separateStubs(RankedGraph& ranked, const FoldedGraph& graph, int longest)
{
    constexpr int mostLinks = 8;
    std::vector<int> readers(graph.cards.size());
    std::vector<int> sources(graph.cards.size());
    for (const auto& link : graph.links) {
        ++readers[link.from];
        ++sources[link.to];
    }
    const auto spanOf = [&](const GraphLink& link) { return ranked.rankOf[link.to] - ranked.rankOf[link.from]; };
    const auto isDrawn = [&](const GraphLink& link) {
        return spanOf(link) == 1
            || (spanOf(link) <= longest && readers[link.from] <= mostLinks && sources[link.to] <= mostLinks);
    };
    const auto laneCount = [&] {
        std::size_t count = 0;
        for (const auto& link : graph.links)
            count += isDrawn(link) ? spanOf(link) - 1 : 0;
        return count;
    };
    while (laneCount() > 3 * graph.cards.size() + 200)
        longest /= 2;
    std::vector<GraphLink> drawn;
    for (const auto& link : graph.links)
        (isDrawn(link) ? drawn : ranked.stubs).push_back(link);
    return drawn;
}

/// The links from one card share their lanes.
void addRoutes(RankedGraph& ranked, const std::vector<GraphLink>& links)
{
    ranked.below.resize(ranked.cardCount);
    std::vector<std::vector<int>> lanesOf(ranked.cardCount);
    for (const auto& link : links) {
        GraphRoute route{{link.from}, link.shape};
        auto& lanes = lanesOf[link.from];
        for (int rank = ranked.rankOf[link.from] + 1; rank < ranked.rankOf[link.to]; ++rank) {
            if (route.vertices.size() > lanes.size()) {
                lanes.push_back(static_cast<int>(ranked.rankOf.size()));
                ranked.rankOf.push_back(rank);
                ranked.ranks[rank].push_back(lanes.back());
                ranked.below.emplace_back();
                ranked.below[route.vertices.back()].push_back(lanes.back());
            }
            route.vertices.push_back(lanes[route.vertices.size() - 1]);
        }
        ranked.below[route.vertices.back()].push_back(link.to);
        route.vertices.push_back(link.to);
        ranked.routes.push_back(std::move(route));
    }
}

/// Orders the ranks from `first` to `last`, but for a first one that an earlier stretch has settled.
void orderStretch(RankedGraph& ranked, std::size_t first, std::size_t last)
{
    std::map<int, int> numberOf;
    std::vector<int> ranks;
    for (auto rank = first; rank <= last; ++rank) {
        for (const int vertex : ranked.ranks[rank]) {
            numberOf[vertex] = static_cast<int>(ranks.size());
            ranks.push_back(static_cast<int>(rank - first));
        }
    }
    std::vector<std::pair<int, int>> edges;
    for (const auto& [vertex, number] : numberOf) {
        for (const int lower : ranked.below[vertex]) {
            if (numberOf.contains(lower))
                edges.emplace_back(number, numberOf.at(lower));
        }
    }
    const auto positions = sugiyamaPositions(ranks, edges);
    if (positions.empty())
        return;
    int lanesAtRight = 0;
    const auto start = first == 0 ? 0 : first + 1;
    for (auto rank = start; rank <= last; ++rank) {
        auto& vertices = ranked.ranks[rank];
        std::ranges::stable_sort(vertices, {}, [&](int vertex) { return positions[numberOf.at(vertex)]; });
        lanesAtRight += (ranked.isCard(vertices.front()) ? 1 : 0) - (ranked.isCard(vertices.back()) ? 1 : 0);
    }
    // A mirror image has the same crossings. Lanes keep to the left, so that like blocks look alike.
    for (auto rank = start; lanesAtRight > 0 && ranked.ranks[first].size() == 1 && rank <= last; ++rank)
        std::ranges::reverse(ranked.ranks[rank]);
}

/// What lies between two ranks of a single vertex is ordered on its own. A longer stretch is cut, which bounds both
/// the time and the wait for a stop.
void orderRanks(RankedGraph& ranked, const std::stop_token& stop)
{
    constexpr std::size_t mostVertices = 1000;
    std::size_t first = 0;
    std::size_t vertices = 0;
    for (std::size_t rank = 1; rank < ranked.ranks.size() && !stop.stop_requested(); ++rank) {
        vertices += ranked.ranks[rank].size();
        if (ranked.ranks[rank].size() > 1 && vertices < mostVertices && rank + 1 < ranked.ranks.size())
            continue;
        if (vertices > 1)
            orderStretch(ranked, first, rank);
        first = rank;
        vertices = 0;
    }
}

} // namespace

RankedGraph rankGraph(const FoldedGraph& graph, GraphMedium medium, const std::stop_token& stop)
{
    const bool isSlide = medium == GraphMedium::Slide;
    RankedGraph ranked{.cardCount = graph.cards.size()};
    assignRanks(ranked, graph, isSlide ? 2 : 4);
    addRoutes(ranked, separateStubs(ranked, graph, isSlide ? 12 : 24));
    orderRanks(ranked, stop);
    return ranked;
}

} // namespace npuscope
