#pragma once

#include "core/figures/graph_chart.h"

namespace npuscope {

/// A line below a card's head.
struct CardRow {
    std::string text;
    std::string amount;
    /// The length of the bar behind it, from 0 to 1.
    double bar = 0;
    Meaning meaning = Meaning::Cool;
};

/// What one box of a graph says.
struct GraphCard {
    enum class Kind { Operator, Block, Input, Output };

    Kind kind = Kind::Operator;
    /// The left and right of the first line, and of the second.
    std::string title;
    std::string tag;
    std::string amount;
    std::string share;
    /// The operators stacked on it, or a block's totals by type.
    std::vector<CardRow> rows;
    std::string note;
    Meaning meaning = Meaning::Cool;
    int group = -1;
    /// The items that it stands for, or for an input or output the terminals.
    std::vector<int> members;
    double weight = 0;

    bool isTerminal() const { return kind == Kind::Input || kind == Kind::Output; }
};

/// A chart with some of its blocks folded. Every item is on exactly one card.
struct FoldedGraph {
    /// In an order in which links point forwards.
    std::vector<GraphCard> cards;
    /// At most one for each pair of cards.
    std::vector<GraphLink> links;
    /// For each item.
    std::vector<int> cardOf;
};

/// A slide has less room than the window, so its cards say less.
enum class GraphMedium { Window, Slide };

/// `folded` are in order and do not overlap.
FoldedGraph foldGraph(const GraphChart& chart, const std::vector<GraphBlock>& folded, GraphMedium medium);

std::string cardTooltip(const GraphChart& chart, const GraphCard& card);

/// "143 of 172 operators are folded into 9 boxes, which give their totals", or nothing.
std::string describeFolding(const FoldedGraph& graph);

} // namespace npuscope
