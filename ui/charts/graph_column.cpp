#include "ui/charts/graph_column.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace npuscope {
namespace {

/// Vertices that lie exactly below one another. Its cards have one width.
struct VertexChain {
    double middle = 0;
    double cardWidth = 0;
    /// Chains to its right, each with the least distance between their middles.
    std::vector<std::pair<std::size_t, double>> atRight;
    std::size_t unplacedAtLeft = 0;
    /// The chains that it has an edge with.
    std::vector<std::size_t> linked;
};

class ChainPlacer {
public:
    ChainPlacer(const RankedGraph& ranked, const std::vector<CardFace>& faces, std::size_t first, std::size_t end)
        : m_ranked(ranked)
    {
        for (auto rank = first; rank < end; ++rank) {
            if (rank > first)
                continueChains(rank);
            for (const int vertex : ranked.ranks[rank]) {
                if (m_chainOf.try_emplace(vertex, m_chains.size()).second)
                    m_chains.emplace_back();
                if (ranked.isCard(vertex))
                    chainOf(vertex).cardWidth = std::max(chainOf(vertex).cardWidth, faces[vertex].width);
            }
        }
        for (auto rank = first; rank < end; ++rank)
            relateChains(rank);
    }

    double place(std::vector<VertexPlace>& places)
    {
        const auto order = packToTheLeft();
        double width = 0;
        for (const auto& chain : m_chains)
            width = std::max(width, chain.middle + chain.cardWidth / 2);
        for (int pass = 0; pass < 2; ++pass) {
            for (auto index = order.rbegin(); index != order.rend(); ++index)
                pullTowardsLinked(m_chains[*index], width);
        }
        for (const auto& [vertex, chain] : m_chainOf)
            places[vertex] = {m_chains[chain].middle, widthOf(vertex)};
        return width;
    }

private:
    VertexChain& chainOf(int vertex) { return m_chains[m_chainOf.at(vertex)]; }
    double widthOf(int vertex) { return m_ranked.isCard(vertex) ? chainOf(vertex).cardWidth : 0; }

    /// Lower is straightened first: lanes, then the cards of the main path.
    int priorityOf(int upper, int lower) const
    {
        const auto isCard = [&](int vertex) { return m_ranked.isCard(vertex); };
        if (isCard(upper) != isCard(lower))
            return 3;
        if (!isCard(upper))
            return 0;
        return std::ranges::any_of(m_ranked.below[lower], isCard) ? 1 : 2;
    }

    /// Chains never cross, so that "left of" has no cycle.
    void continueChains(std::size_t rank)
    {
        const auto& uppers = m_ranked.ranks[rank - 1];
        const auto& lowers = m_ranked.ranks[rank];
        std::vector<std::tuple<int, std::size_t, std::ptrdiff_t, std::ptrdiff_t>> candidates;
        for (std::ptrdiff_t upper = 0; upper < std::ssize(uppers); ++upper) {
            // Of two chains that meet, the older goes on.
            for (const int lower : m_ranked.below[uppers[upper]])
                candidates.emplace_back(priorityOf(uppers[upper], lower), m_chainOf.at(uppers[upper]), upper,
                                        std::ranges::find(lowers, lower) - lowers.begin());
        }
        std::ranges::sort(candidates);
        std::map<std::ptrdiff_t, std::ptrdiff_t> taken;
        for (const auto& [priority, chain, upper, lower] : candidates) {
            const auto next = taken.lower_bound(upper);
            if ((next == taken.end() || (next->first > upper && next->second > lower))
                && (next == taken.begin() || std::prev(next)->second < lower)) {
                taken[upper] = lower;
                m_chainOf[lowers[lower]] = chain;
            }
        }
    }

    void relateChains(std::size_t rank)
    {
        const auto& vertices = m_ranked.ranks[rank];
        for (std::size_t index = 0; index < vertices.size(); ++index) {
            const int vertex = vertices[index];
            for (const int lower : m_ranked.below[vertex]) {
                if (m_chainOf.contains(lower) && m_chainOf.at(lower) != m_chainOf.at(vertex)) {
                    chainOf(vertex).linked.push_back(m_chainOf.at(lower));
                    chainOf(lower).linked.push_back(m_chainOf.at(vertex));
                }
            }
            if (index == 0)
                continue;
            const int left = vertices[index - 1];
            const double gap = m_ranked.isCard(left) && m_ranked.isCard(vertex) ? 14 : 9;
            chainOf(left).atRight.emplace_back(m_chainOf.at(vertex), (widthOf(left) + widthOf(vertex)) / 2 + gap);
            ++chainOf(vertex).unplacedAtLeft;
        }
    }

    /// Returns the chains from left to right.
    std::vector<std::size_t> packToTheLeft()
    {
        std::vector<std::size_t> order;
        for (std::size_t index = 0; index < m_chains.size(); ++index) {
            m_chains[index].middle = m_chains[index].cardWidth / 2;
            if (m_chains[index].unplacedAtLeft == 0)
                order.push_back(index);
        }
        for (std::size_t done = 0; done < order.size(); ++done) {
            const auto& chain = m_chains[order[done]];
            for (const auto& [right, distance] : chain.atRight) {
                m_chains[right].middle = std::max(m_chains[right].middle, chain.middle + distance);
                if (--m_chains[right].unplacedAtLeft == 0)
                    order.push_back(right);
            }
        }
        return order;
    }

    void pullTowardsLinked(VertexChain& chain, double width) const
    {
        if (chain.linked.empty())
            return;
        double wanted = 0;
        for (const auto other : chain.linked)
            wanted += m_chains[other].middle / static_cast<double>(chain.linked.size());
        wanted = std::min(wanted, width - chain.cardWidth / 2);
        for (const auto& [right, distance] : chain.atRight)
            wanted = std::min(wanted, m_chains[right].middle - distance);
        chain.middle = std::max(chain.middle, wanted);
    }

    const RankedGraph& m_ranked;
    std::vector<VertexChain> m_chains;
    std::map<int, std::size_t> m_chainOf;
};

} // namespace

double placeAcross(const RankedGraph& ranked, const std::vector<CardFace>& faces, std::size_t first, std::size_t end,
                   std::vector<VertexPlace>& places)
{
    return ChainPlacer(ranked, faces, first, end).place(places);
}

} // namespace npuscope
