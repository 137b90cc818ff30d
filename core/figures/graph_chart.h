#pragma once

#include "core/figures/figure.h"

namespace npuscope {

/// An operator as the graph shows it.
struct GraphItem {
    /// "#14 PRELU 96×96×16", and the same without the shape, which is written on the edge.
    std::string label;
    std::string title;
    std::string type;
    /// The name of the tensor that it writes.
    std::string tensor;
    /// Written on its box, such as why it is left to the CPU.
    std::string note;
    std::string tooltip;
    /// In the chart's unit. Unset for an operator that has no time of its own.
    std::optional<double> size;
    /// Its size in the baseline of a difference.
    std::optional<double> before;
    Meaning meaning = Meaning::Cool;
    /// Index into the chart's groups, or -1.
    int group = -1;
    /// The item that carries its time, or -1.
    int fusedInto = -1;
};

/// A tensor between two items, or between two cards.
struct GraphLink {
    int from = 0;
    int to = 0;
    std::string shape;
};

/// An input or an output of the model.
struct GraphTerminal {
    std::string name;
    std::string shape;
    std::string tooltip;
    std::vector<int> items;
};

/// The box around the operators that an accelerator runs in one go.
struct GraphGroup {
    std::string label;
    std::string total;
    std::string tooltip;
    Meaning meaning = Meaning::Npu;
};

/// Consecutive steps that can be drawn as one card.
struct GraphBlock {
    std::size_t first = 0;
    std::size_t end = 0;
    /// How often its pattern occurs; 1 for steps that have none.
    std::size_t repeats = 1;

    bool operator==(const GraphBlock&) const = default;
};

/// A model's operators and the tensors between them, without coordinates.
struct GraphChart {
    /// The first `nodeCount` are the nodes of the ModelGraph. A difference adds the removed ones after them.
    std::vector<GraphItem> items;
    std::size_t nodeCount = 0;
    std::vector<GraphLink> links;
    std::vector<GraphTerminal> inputs;
    std::vector<GraphTerminal> outputs;
    std::vector<GraphGroup> groups;
    /// Empty for a model without times.
    std::string unit;
    /// The size of the model; in a difference, that of the baseline.
    double whole = 0;
    bool isDifference = false;

    /// The drawing order, in which links point forwards. A step is an item, followed by those stacked on it.
    std::vector<std::vector<int>> steps;
    /// For each item.
    std::vector<std::size_t> stepOf;
    /// What is folded at first. In order, and without overlap.
    std::vector<GraphBlock> blocks;

    /// What ranks an item: its size, or in a difference how much that changed.
    double weightOf(int item) const;
    /// "0.385 ms" or "12.4 k cycles".
    std::string sizeText(double size) const;
    /// "2.5 %"
    std::string shareText(double size) const;
    /// Faster, Slower, or Cool for a change too small to count.
    Meaning meaningOfChange(double before, double after) const;
};

/// A larger graph is never drawn with all its blocks open.
constexpr std::size_t mostUnfoldedSteps = 6000;

} // namespace npuscope
