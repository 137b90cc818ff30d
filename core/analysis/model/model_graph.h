#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// An operator of the source model, with what the run knows of it.
struct GraphNode {
    /// "#14 PRELU 96×96×16"
    std::string label;
    Placement placement = Placement::Cpu;
    /// Index into the graph's partitions; -1 outside them.
    int partition = -1;
    /// The part of `Result::layers` that holds its time; -1 if none does.
    int layer = -1;
    /// The node that it runs as one with, and that carries the time of both; otherwise -1.
    int fusedInto = -1;
    /// Empty for a node that has no time of its own.
    Metrics metrics;
    Limit limit = Limit::Unknown;
    /// Why the compiler left it to the CPU, or why it has no time of its own.
    std::string note;
};

/// The nodes that an accelerator runs in one go.
struct GraphPartition {
    /// "NPU partition 1"
    std::string label;
    Placement placement = Placement::Npu;
    /// Its part of `Result::layers`, or -1.
    int layer = -1;
    /// Its totals, with what the driver and the copies take.
    Metrics metrics;
};

/// A tensor on its way between two nodes. Edges point forwards.
struct GraphEdge {
    int from = 0;
    int to = 0;
    std::vector<int> shape;
};

/// A tensor that enters or leaves the model.
struct GraphPort {
    TensorInfo tensor;
    /// Those that read an input, or the one that writes an output.
    std::vector<int> nodes;
};

/// A model's structure with one run's figures on it. The nodes and the remainders add up to the whole.
struct ModelGraph {
    /// Null where there is no graph. Node i of the graph is its node i.
    std::shared_ptr<const ModelInfo> model;
    std::vector<GraphNode> nodes;
    std::vector<GraphEdge> edges;
    std::vector<GraphPartition> partitions;
    std::vector<GraphPort> inputs;
    std::vector<GraphPort> outputs;
    /// The parts of `Result::layers` whose time belongs to no node.
    std::vector<int> remainders;
    /// The model's time and share, and the sum of the remainders. Empty for a run that did not look inside.
    Metrics whole;
    Metrics remainder;
    /// What the graph lacks and how to get it, a sentence each. A graph without nodes has the reason here.
    std::vector<std::string> gaps;
};

ModelGraph graphOf(const Result& result);

} // namespace npuscope
