#include "core/analysis/compare/node_matching.h"

#include <algorithm>
#include <deque>
#include <map>

namespace npuscope {
namespace {

class NodeMatcher {
public:
    NodeMatcher(const ModelGraph& before, const ModelGraph& after)
        : m_before(before.model->nodes)
        , m_after(after.model->nodes)
        , m_readersBefore(m_before.size())
        , m_producersAfter(m_after.size())
        , m_matches(m_after.size(), -1)
        , m_isTaken(m_before.size())
    {
        for (const auto& edge : before.edges)
            m_readersBefore[edge.from].push_back(edge.to);
        for (const auto& input : before.inputs)
            m_firstBefore.insert(m_firstBefore.end(), input.nodes.begin(), input.nodes.end());
        for (const auto& edge : after.edges)
            m_producersAfter[edge.to].push_back(edge.from);
    }

    /// An operator that absorbs its activation takes over that one's tensor name, so a name alone counts for less
    /// than the type and the place.
    std::vector<int> match()
    {
        matchNames(true);
        matchReaders(true);
        matchBetweenMatches();
        matchNames(false);
        matchReaders(false);
        return m_matches;
    }

private:
    void pair(int before, std::size_t after)
    {
        m_matches[after] = before;
        m_isTaken[before] = true;
    }

    void matchNames(bool needsType)
    {
        const auto keyOf = [&](const NodeInfo& node) { return std::pair(node.name, needsType ? node.type : ""); };
        std::map<std::pair<std::string, std::string>, std::deque<int>> waiting;
        for (int node = 0; node < std::ssize(m_before); ++node) {
            if (!m_isTaken[node] && !m_before[node].name.empty())
                waiting[keyOf(m_before[node])].push_back(node);
        }
        for (std::size_t node = 0; node < m_after.size(); ++node) {
            const auto namesakes = waiting.find(keyOf(m_after[node]));
            if (m_matches[node] < 0 && namesakes != waiting.end() && !namesakes->second.empty()) {
                pair(namesakes->second.front(), node);
                namesakes->second.pop_front();
            }
        }
    }

    /// The free nodes that read what the counterparts of this node's producers write.
    std::vector<int> freeReaders(std::size_t node) const
    {
        auto readers = m_producersAfter[node].empty() ? m_firstBefore : std::vector<int>{};
        for (const int producer : m_producersAfter[node]) {
            if (const int match = m_matches[producer]; match >= 0)
                readers.insert(readers.end(), m_readersBefore[match].begin(), m_readersBefore[match].end());
        }
        std::erase_if(readers, [&](int reader) { return m_isTaken[reader]; });
        return readers;
    }

    void matchReaders(bool needsType)
    {
        for (std::size_t node = 0; node < m_after.size(); ++node) {
            if (m_matches[node] >= 0)
                continue;
            const auto hasSameShape = [&](int reader) {
                return m_before[reader].outputShape == m_after[node].outputShape;
            };
            auto readers = freeReaders(node);
            std::erase_if(readers, [&](int reader) {
                return needsType ? m_before[reader].type != m_after[node].type : !hasSameShape(reader);
            });
            if (!readers.empty())
                pair(*std::ranges::max_element(readers, {}, hasSameShape), node);
        }
    }

    /// Takes the next node of the same type after the previous node's counterpart, across nodes that were removed.
    void matchBetweenMatches()
    {
        constexpr int farthest = 8;
        int last = -1;
        for (std::size_t node = 0; node < m_after.size(); ++node) {
            const int end = std::min(last + 1 + farthest, static_cast<int>(m_before.size()));
            for (int other = last + 1; m_matches[node] < 0 && other < end && !m_isTaken[other]; ++other) {
                if (m_before[other].type == m_after[node].type)
                    pair(other, node);
            }
            if (m_matches[node] >= 0)
                last = m_matches[node];
        }
    }

    const std::vector<NodeInfo>& m_before;
    const std::vector<NodeInfo>& m_after;
    std::vector<std::vector<int>> m_readersBefore;
    /// Those that read the model's inputs.
    std::vector<int> m_firstBefore;
    std::vector<std::vector<int>> m_producersAfter;
    std::vector<int> m_matches;
    std::vector<bool> m_isTaken;
};

} // namespace

std::vector<int> matchNodes(const ModelGraph& before, const ModelGraph& after)
{
    if (before.nodes.empty() || after.nodes.empty()) {
        std::vector<int> none(after.nodes.size(), -1);
        return none;
    }
    return NodeMatcher(before, after).match();
}

} // namespace npuscope
