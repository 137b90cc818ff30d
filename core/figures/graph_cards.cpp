#include "core/figures/graph_cards.h"

#include "core/text/numbers.h"
#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace npuscope {
namespace {

struct CardTotal {
    double size = 0;
    double before = 0;
    double weight = 0;
    bool hasSize = false;
    int heaviest = 0;
};

CardTotal cardTotalOf(const GraphChart& chart, const std::vector<int>& items)
{
    CardTotal total{.heaviest = items.front()};
    for (const int index : items) {
        const auto& item = chart.items[index];
        total.size += item.size.value_or(0);
        total.before += item.before.value_or(0);
        total.weight += chart.weightOf(index);
        total.hasSize = total.hasSize || item.size || item.before;
        if (chart.weightOf(index) > chart.weightOf(total.heaviest))
            total.heaviest = index;
    }
    return total;
}

/// Several items take the colour of the heaviest, or in a difference that of their sum.
Meaning meaningOfItems(const GraphChart& chart, const std::vector<int>& items, const CardTotal& total)
{
    const auto meaning = chart.items[total.heaviest].meaning;
    const bool isShared = std::ranges::all_of(items, [&](int item) { return chart.items[item].meaning == meaning; });
    return !chart.isDifference || isShared ? meaning : chart.meaningOfChange(total.before, total.size);
}

/// In a difference, the change as a share of the baseline.
std::string cardShare(const GraphChart& chart, const CardTotal& total)
{
    if (!total.hasSize)
        return {};
    if (!chart.isDifference)
        return chart.shareText(total.size);
    const double change = std::abs(total.size - total.before);
    if (change < chart.whole / 2000)
        return {};
    return (total.size < total.before ? "−" : "+") + chart.shareText(change);
}

std::string cardAmount(const GraphChart& chart, const CardTotal& total)
{
    if (!total.hasSize)
        return {};
    if (!chart.isDifference || chart.sizeText(total.before) == chart.sizeText(total.size))
        return chart.sizeText(total.size);
    if (total.size == 0)
        return "was " + chart.sizeText(total.before);
    const auto before = chart.sizeText(total.before);
    return before.substr(0, before.rfind(' ')) + " → " + chart.sizeText(total.size);
}

std::string typeFor(GraphMedium medium, std::string text)
{
    constexpr std::string_view longWord = "DEPTHWISE_";
    if (const auto place = text.find(longWord); medium == GraphMedium::Slide && place != std::string::npos)
        text.replace(place, longWord.size(), "DW_");
    return text;
}

/// "#14" of "#14 PRELU".
std::string numberOfItem(const GraphItem& item)
{
    return item.title.starts_with('#') ? item.title.substr(0, item.title.find(' ')) : "";
}

/// The items of each type, the heaviest type first.
std::vector<std::vector<int>> itemsByType(const GraphChart& chart, const std::vector<int>& items)
{
    std::map<std::pair<std::string, bool>, std::vector<int>> byType;
    for (const int item : items)
        byType[{chart.items[item].type, chart.items[item].meaning == Meaning::Removed}].push_back(item);
    std::vector<std::vector<int>> lists;
    lists.reserve(byType.size());
    for (auto& entry : byType)
        lists.push_back(std::move(entry.second));
    std::ranges::stable_sort(lists, std::greater(), [&](const std::vector<int>& list) {
        return std::pair(cardTotalOf(chart, list).weight, list.size());
    });
    return lists;
}

/// What does not fit in `mostRows` is summed in the last row.
std::vector<CardRow> typeRows(const GraphChart& chart, const GraphCard& card, std::size_t mostRows, GraphMedium medium)
{
    auto lists = itemsByType(chart, card.members);
    const bool hasRest = lists.size() > mostRows;
    for (; lists.size() > mostRows; lists.pop_back())
        lists[mostRows - 1].insert(lists[mostRows - 1].end(), lists.back().begin(), lists.back().end());
    std::vector<CardRow> rows;
    rows.reserve(lists.size());
    for (const auto& list : lists) {
        const auto total = cardTotalOf(chart, list);
        const bool isRest = hasRest && &list == &lists.back();
        rows.push_back(
            {fmt::format("{} {}", list.size(), isRest ? "others" : typeFor(medium, chart.items[list.front()].type)),
             cardShare(chart, total), card.weight > 0 ? total.weight / card.weight : 0,
             meaningOfItems(chart, list, total)});
    }
    return rows;
}

void describeOperatorCard(GraphCard& card, const GraphChart& chart, GraphMedium medium)
{
    constexpr std::size_t mostStacked = 4;
    const auto& host = chart.items[card.members.front()];
    card.title = typeFor(medium, host.title);
    card.tag = host.group < 0 && !chart.groups.empty() ? "CPU" : "";
    card.note = host.note;
    if (!chart.isDifference)
        card.meaning = host.meaning;
    if (card.amount.empty() && host.fusedInto >= 0)
        card.amount = "timed with " + typeFor(medium, chart.items[host.fusedInto].title);
    for (std::size_t index = 1; index < card.members.size(); ++index) {
        if (index == mostStacked && card.members.size() > mostStacked + 1) {
            card.rows.push_back({fmt::format("+ {} more", card.members.size() - index), "fused"});
            break;
        }
        card.rows.push_back({"+ " + typeFor(medium, chart.items[card.members[index]].title), "fused"});
    }
}

void describeBlockCard(GraphCard& card, const GraphChart& chart, const GraphBlock& block, GraphMedium medium)
{
    card.kind = GraphCard::Kind::Block;
    const auto count = card.members.size();
    card.title = block.repeats > 1 && count > block.repeats
        ? fmt::format("{} × block of {}", block.repeats, count / block.repeats)
        : formatCounted(count, "operator");
    auto present = card.members;
    std::erase_if(present, [&](int item) { return chart.items[item].meaning == Meaning::Removed; });
    std::ranges::sort(present);
    if (present.size() > 1 && present.back() - present.front() + 1 == std::ssize(present)) {
        const auto last = numberOfItem(chart.items[present.back()]);
        card.tag = last.empty() ? "" : numberOfItem(chart.items[present.front()]) + "–" + last.substr(1);
    }
    card.rows = typeRows(chart, card, medium == GraphMedium::Slide ? 2 : 4, medium);
    const bool isOfOneType = card.rows.size() == 1;
    if (isOfOneType)
        card.title = fmt::format("{} × {}", count, typeFor(medium, chart.items[card.members.front()].type));
    // A slide's room goes to the stacks that matter.
    const bool isLight = !card.amount.empty() && card.weight < chart.whole / 100;
    if (isOfOneType || (isLight && medium == GraphMedium::Slide))
        card.rows.clear();
}

/// A block that reaches across groups is in none.
void noteBlockPlacement(GraphCard& card, const GraphChart& chart)
{
    const auto groupOf = [&](int item) { return chart.items[item].group; };
    const auto onCpu = std::ranges::count(card.members, -1, groupOf);
    if (std::ranges::count(card.members, card.group, groupOf) < std::ssize(card.members)) {
        card.group = -1;
        card.note = onCpu > 0 ? fmt::format("{} of them on the CPU", onCpu) : "in several partitions";
        return;
    }
    if (onCpu > 0 && !chart.groups.empty())
        card.tag = "CPU";
    const auto& note = chart.items[card.members.front()].note;
    if (std::ranges::all_of(card.members, [&](int item) { return chart.items[item].note == note; }))
        card.note = note;
}

GraphCard cardOfSteps(const GraphChart& chart, const GraphBlock& block, GraphMedium medium)
{
    GraphCard card;
    for (auto step = block.first; step < block.end; ++step)
        card.members.insert(card.members.end(), chart.steps[step].begin(), chart.steps[step].end());
    const auto total = cardTotalOf(chart, card.members);
    card.amount = cardAmount(chart, total);
    card.share = cardShare(chart, total);
    card.meaning = meaningOfItems(chart, card.members, total);
    card.group = chart.items[card.members.front()].group;
    card.weight = total.weight;
    if (block.end - block.first == 1) {
        describeOperatorCard(card, chart, medium);
    } else {
        describeBlockCard(card, chart, block, medium);
        noteBlockPlacement(card, chart);
    }
    if (card.meaning == Meaning::Added || card.meaning == Meaning::Removed)
        card.tag = card.meaning == Meaning::Added ? "added" : "removed";
    return card;
}

/// One card each, or one for all where there are more than `most`.
std::vector<GraphCard> terminalCards(const std::vector<GraphTerminal>& terminals, GraphCard::Kind kind,
                                     std::size_t most)
{
    const bool isInput = kind == GraphCard::Kind::Input;
    std::vector<GraphCard> cards;
    for (int index = 0; index < std::ssize(terminals); ++index) {
        if (terminals.size() <= most)
            cards.push_back({.kind = kind, .title = isInput ? "Input" : "Output", .tag = terminals[index].name});
        else if (index == 0)
            cards.push_back({.kind = kind, .title = formatCounted(terminals.size(), isInput ? "input" : "output")});
        cards.back().members.push_back(index);
    }
    return cards;
}

void linkCards(FoldedGraph& graph, const GraphChart& chart)
{
    std::map<std::pair<int, int>, std::size_t> linked;
    const auto link = [&](int from, int to, const std::string& shape) {
        if (from >= to)
            return;
        const auto [entry, isNew] = linked.try_emplace({from, to}, graph.links.size());
        if (isNew)
            graph.links.push_back({from, to, shape});
        else if (graph.links[entry->second].shape != shape)
            graph.links[entry->second].shape.clear();
    };
    for (const auto& between : chart.links)
        link(graph.cardOf[between.from], graph.cardOf[between.to], between.shape);
    for (int index = 0; index < std::ssize(graph.cards); ++index) {
        const auto& card = graph.cards[index];
        if (!card.isTerminal())
            continue;
        const bool isInput = card.kind == GraphCard::Kind::Input;
        for (const int member : card.members) {
            const auto& terminal = (isInput ? chart.inputs : chart.outputs)[member];
            for (const int item : terminal.items) {
                if (isInput)
                    link(index, graph.cardOf[item], card.members.size() == 1 ? terminal.shape : "");
                else
                    link(graph.cardOf[item], index, terminal.shape);
            }
        }
    }
}

} // namespace

FoldedGraph foldGraph(const GraphChart& chart, const std::vector<GraphBlock>& folded, GraphMedium medium)
{
    const std::size_t mostTerminals = medium == GraphMedium::Slide ? 1 : 32;
    FoldedGraph graph{.cards = terminalCards(chart.inputs, GraphCard::Kind::Input, mostTerminals),
                      .cardOf = std::vector<int>(chart.items.size())};
    auto next = folded.begin();
    for (std::size_t step = 0; step < chart.steps.size();) {
        const auto block = next != folded.end() && next->first == step ? *next++ : GraphBlock{step, step + 1};
        graph.cards.push_back(cardOfSteps(chart, block, medium));
        for (const int item : graph.cards.back().members)
            graph.cardOf[item] = static_cast<int>(graph.cards.size() - 1);
        step = block.end;
    }
    const auto outputs = terminalCards(chart.outputs, GraphCard::Kind::Output, mostTerminals);
    graph.cards.insert(graph.cards.end(), outputs.begin(), outputs.end());
    linkCards(graph, chart);
    return graph;
}

std::string cardTooltip(const GraphChart& chart, const GraphCard& card)
{
    constexpr std::size_t mostLines = 12;
    std::vector<std::string> lines;
    if (card.kind == GraphCard::Kind::Block) {
        lines = {joined({card.title, card.amount, card.share}, " · "),
                 "From " + chart.items[card.members.front()].label + " to " + chart.items[card.members.back()].label};
        for (const auto& row : typeRows(chart, card, mostLines, GraphMedium::Window))
            lines.push_back(joined({row.text, row.amount}, ": "));
        lines.push_back(card.note);
        return joined(lines, "\n");
    }
    const auto& terminals = card.kind == GraphCard::Kind::Input ? chart.inputs : chart.outputs;
    for (const int member : card.members) {
        if (lines.size() == mostLines)
            break;
        if (card.isTerminal())
            lines.push_back(terminals[member].tooltip);
        else if (lines.empty())
            lines.push_back(chart.items[member].tooltip);
        else
            lines.push_back("This includes " + chart.items[member].label);
    }
    return joined(lines, "\n");
}

std::string describeFolding(const FoldedGraph& graph)
{
    std::size_t blocks = 0;
    std::size_t folded = 0;
    for (const auto& card : graph.cards) {
        if (card.kind == GraphCard::Kind::Block) {
            ++blocks;
            folded += card.members.size();
        }
    }
    if (blocks == 0)
        return {};
    return fmt::format("{} of {} are folded into {}", formatNumber(static_cast<double>(folded)),
                       formatCounted(graph.cardOf.size(), "operator"), formatCounted(blocks, "stack"));
}

} // namespace npuscope
