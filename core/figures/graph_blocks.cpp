#include "core/figures/graph_blocks.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace npuscope {
namespace {

constexpr std::size_t longestPattern = 256;
/// So that opening a block never adds more than a layout can take.
constexpr std::size_t longestBlock = 768;
constexpr std::size_t shortestBlock = 4;

int groupOfStep(const GraphChart& chart, std::size_t step)
{
    return chart.items[chart.steps[step].front()].group;
}

/// For each step, how many nearby tensors cross the cut before it: 1 between residual blocks, more inside one, and 0
/// where another branch begins.
std::vector<int> tensorsAcrossCuts(const GraphChart& chart)
{
    constexpr std::size_t nearby = 10;
    std::vector<std::size_t> reach(chart.steps.size());
    for (const auto& link : chart.links) {
        const auto from = chart.stepOf[link.from];
        if (const auto to = chart.stepOf[link.to]; to <= from + nearby)
            reach[from] = std::max(reach[from], to);
    }
    std::vector<int> counts(chart.steps.size() + 1);
    for (std::size_t from = 0; from < reach.size(); ++from) {
        for (auto cut = from + 1; cut <= reach[from]; ++cut)
            ++counts[cut];
    }
    return counts;
}

/// Equal for steps of the same types and group that read from equally far back.
std::vector<std::size_t> stepSignatures(const GraphChart& chart)
{
    constexpr int manyReaders = 8;
    std::vector<int> readers(chart.items.size());
    for (const auto& link : chart.links)
        ++readers[link.from];
    std::vector<std::vector<std::size_t>> distances(chart.steps.size());
    for (const auto& link : chart.links) {
        if (readers[link.from] < manyReaders)
            distances[chart.stepOf[link.to]].push_back(chart.stepOf[link.to] - chart.stepOf[link.from]);
    }
    std::map<std::tuple<std::string, int, std::vector<std::size_t>>, std::size_t> known;
    std::vector<std::size_t> signatures(chart.steps.size());
    for (std::size_t step = 0; step < signatures.size(); ++step) {
        std::string types;
        for (const int item : chart.steps[step])
            types.append(chart.items[item].type).push_back(chart.items[item].meaning == Meaning::Removed ? '-' : ' ');
        std::ranges::sort(distances[step]);
        signatures[step] =
            known.try_emplace({types, groupOfStep(chart, step), distances[step]}, known.size()).first->second;
    }
    return signatures;
}

double weightOfBlock(const GraphChart& chart, const GraphBlock& block)
{
    double weight = 0;
    for (auto step = block.first; step < block.end; ++step)
        weight += chart.weightOf(chart.steps[step].front());
    return weight;
}

class RepeatFinder {
public:
    explicit RepeatFinder(const GraphChart& chart)
        : m_chart(chart)
        , m_signatures(stepSignatures(chart))
        , m_tensorsAcross(tensorsAcrossCuts(chart))
        , m_weight(weightOfBlock(chart, {0, chart.steps.size()}))
    {
    }

    /// Of patterns of up to `longest` steps.
    std::vector<GraphBlock> between(std::size_t first, std::size_t end, std::size_t longest) const
    {
        constexpr double heavyShare = 0.15;
        std::vector<GraphBlock> blocks;
        auto groupEnd = first;
        for (auto step = first; step < end; ++step) {
            groupEnd = std::max(groupEnd, step);
            while (groupEnd < end && groupOfStep(m_chart, groupEnd) == groupOfStep(m_chart, step))
                ++groupEnd;
            const auto block = longestFrom(step, std::min(groupEnd, step + longestBlock), longest);
            if (block.end - block.first < shortestBlock)
                continue;
            // Where much of the time goes, repeats within the pattern are folded in place of the whole.
            const auto length = (block.end - block.first) / block.repeats;
            auto inner = weightOfBlock(m_chart, block) > heavyShare * m_weight
                ? between(block.first, block.end, length / 2)
                : std::vector<GraphBlock>{};
            if (inner.empty())
                inner = {block};
            blocks.insert(blocks.end(), inner.begin(), inner.end());
            step = blocks.back().end - 1;
        }
        return blocks;
    }

private:
    /// It neither starts nor ends inside a residual block. Empty if there is none.
    GraphBlock longestFrom(std::size_t first, std::size_t limit, std::size_t longest) const
    {
        GraphBlock best{first, first};
        if (m_tensorsAcross[first] > 1)
            return best;
        for (std::size_t length = 1; length <= longest && first + 2 * length <= limit; ++length) {
            auto end = first + length;
            while (end < limit && m_signatures[end] == m_signatures[end - length])
                ++end;
            auto repeats = (end - first) / length;
            while (repeats > 1 && m_tensorsAcross[first + repeats * length] > 1)
                --repeats;
            if (repeats > 1 && first + repeats * length > best.end)
                best = {first, first + repeats * length, repeats};
        }
        return best;
    }

    const GraphChart& m_chart;
    std::vector<std::size_t> m_signatures;
    std::vector<int> m_tensorsAcross;
    double m_weight;
};

/// The blocks, and one for each step outside them.
std::vector<GraphBlock> withSingleSteps(const std::vector<GraphBlock>& blocks, std::size_t stepCount)
{
    std::vector<GraphBlock> all;
    auto block = blocks.begin();
    for (std::size_t step = 0; step < stepCount; step = all.back().end)
        all.push_back(block != blocks.end() && block->first == step ? *block++ : GraphBlock{step, step + 1});
    return all;
}

std::vector<GraphBlock> withoutSingleSteps(std::vector<GraphBlock> blocks)
{
    std::erase_if(blocks, [](const GraphBlock& block) { return block.end - block.first == 1; });
    return blocks;
}

/// Joins neighbouring blocks, the cheapest pair first.
class BlockJoiner {
public:
    BlockJoiner(const GraphChart& chart, const std::vector<GraphBlock>& blocks)
        : m_chart(chart)
        , m_tensorsAcross(tensorsAcrossCuts(chart))
        , m_weightBefore(chart.steps.size() + 1)
        , m_costOfCut(chart.steps.size())
    {
        for (std::size_t step = 0; step < chart.steps.size(); ++step) {
            m_weightBefore[step + 1] = m_weightBefore[step];
            for (const int item : chart.steps[step])
                m_weightBefore[step + 1] += chart.weightOf(item);
        }
        for (const auto& block : withSingleSteps(blocks, chart.steps.size()))
            m_blocks.emplace_hint(m_blocks.end(), block.first, block);
        for (auto block = m_blocks.begin(); block != m_blocks.end(); ++block)
            priceCutBefore(block);
    }

    std::vector<GraphBlock> joinDownTo(std::size_t count)
    {
        while (m_blocks.size() > count && !m_cuts.empty()) {
            const auto right = m_blocks.find(m_cuts.begin()->second);
            const auto left = std::prev(right);
            m_cuts.erase(m_cuts.begin());
            left->second = {left->first, right->second.end};
            priceCutBefore(m_blocks.erase(right));
            priceCutBefore(left);
        }
        std::vector<GraphBlock> blocks;
        blocks.reserve(m_blocks.size());
        for (const auto& entry : m_blocks)
            blocks.push_back(entry.second);
        return withoutSingleSteps(std::move(blocks));
    }

private:
    using Blocks = std::map<std::size_t, GraphBlock>;

    bool isBetweenGroups(std::size_t cut) const
    {
        return cut == 0 || cut == m_chart.steps.size() || groupOfStep(m_chart, cut - 1) != groupOfStep(m_chart, cut);
    }

    bool splitsGroup(std::size_t cut) const { return !isBetweenGroups(cut) && groupOfStep(m_chart, cut) >= 0; }

    double costOfJoining(std::size_t first, std::size_t cut, std::size_t end) const
    {
        const double all = m_weightBefore.back();
        const double weight = (all > 0 ? (m_weightBefore[end] - m_weightBefore[first]) / all : 0)
            + 0.15 * static_cast<double>(end - first) / static_cast<double>(m_chart.steps.size());
        // A group's box states its total, so a card that reaches out of a group must take all of it.
        if (isBetweenGroups(cut))
            return splitsGroup(first) || splitsGroup(end) ? 1000 : 0.1 + 3 * weight;
        if (m_tensorsAcross[cut] == 0)
            return 3 * weight;
        return m_tensorsAcross[cut] == 1 ? weight : 0.3 * weight;
    }

    void priceCutBefore(Blocks::const_iterator block)
    {
        if (block == m_blocks.begin() || block == m_blocks.end())
            return;
        const auto cut = block->first;
        m_cuts.erase({m_costOfCut[cut], cut});
        m_costOfCut[cut] = costOfJoining(std::prev(block)->first, cut, block->second.end);
        m_cuts.emplace(m_costOfCut[cut], cut);
    }

    const GraphChart& m_chart;
    std::vector<int> m_tensorsAcross;
    std::vector<double> m_weightBefore;
    std::vector<double> m_costOfCut;
    /// By their first step.
    Blocks m_blocks;
    std::set<std::pair<double, std::size_t>> m_cuts;
};

} // namespace

std::vector<GraphBlock> repeatedBlocks(const GraphChart& chart)
{
    auto blocks = RepeatFinder(chart).between(0, chart.steps.size(), longestPattern);
    if (withSingleSteps(blocks, chart.steps.size()).size() <= mostUnfoldedSteps)
        return blocks;
    return BlockJoiner(chart, blocks).joinDownTo(mostUnfoldedSteps / 4);
}

std::vector<GraphBlock> blocksForAtMost(const GraphChart& chart, std::size_t mostCards)
{
    if (chart.steps.size() <= mostCards)
        return {};
    // Repeats that would leave the room half empty are opened again, the heaviest first.
    auto blocks = chart.blocks;
    for (auto count = withSingleSteps(blocks, chart.steps.size()).size(); 2 * count < mostCards && !blocks.empty();) {
        const auto heaviest =
            std::ranges::max_element(blocks, {}, [&](const GraphBlock& block) { return weightOfBlock(chart, block); });
        count += heaviest->end - heaviest->first - 1;
        blocks.erase(heaviest);
    }
    return BlockJoiner(chart, blocks).joinDownTo(mostCards);
}

} // namespace npuscope
