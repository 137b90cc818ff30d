#pragma once

#include "core/run/metrics.h"

namespace npuscope {

/// Delegate stands for a delegate of which it is not known what it runs on.
enum class Placement { Npu, Cpu, Gpu, Delegate };

/// What limits a model or a layer on the NPU.
enum class Limit { Unknown, Compute, Ddr, Sram, Flash, UnderUsed };

/// A part of a model. The children of a part add up to it, the last of them being Remainders where needed.
struct Layer {
    enum class Level { Model, Node, Layer, Operation, Remainder };

    Level level = Level::Node;
    /// Index of the enclosing part, which comes earlier in the list; -1 for the model.
    int parent = -1;
    std::string name;
    std::string type;
    /// Shape and kernel.
    std::string detail;
    Placement placement = Placement::Cpu;
    Metrics metrics;
    /// An operation's place in time among those of its node. Cascaded layers' operations interleave.
    int sequence = 0;
    Limit limit = Limit::Unknown;
    /// A remainder whose cause is not known, unlike the host's overhead: what a source's parts leave of its own total.
    bool isGap = false;
    /// The nodes of the result's source model whose work it holds.
    std::vector<int> operators;
    /// What a person reads in place of the name, such as "#14 PRELU 96×96×16". Every part of a result has one.
    std::string label;
};

/// An operator that the compiler left to the CPU.
struct CpuOperator {
    std::string type;
    /// The name of its output.
    std::string name;
    std::vector<std::string> reasons;
};

} // namespace npuscope
