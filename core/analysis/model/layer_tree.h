#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// A layer of one NPU partition, with its operations. Both have cycles but no times yet.
struct NpuLayer {
    Layer layer;
    std::vector<Layer> operations;
};

/// The inside of one NPU partition.
struct OpenedPartition {
    std::vector<NpuLayer> layers;
    /// Cycles that belong to no layer.
    Value setUpCycles = Value::zero();
    /// The model's operator that it stands for. Unset, that of the model's partition at the same position.
    std::optional<int> node;
};

/// Fills `result.layers`, with each part's share of the model. Without `partitions`, another tool's layers are used.
void addLayers(Result& result, const Run& run, std::vector<OpenedPartition> partitions);

/// What the parts' sizes are in: `time`, or `op_cycles` where there is no clock to give times.
MetricName sizeMetric(const std::vector<Layer>& layers);

/// The parts that together make up the model without overlap, down to but not including single operations, and
/// without remainders.
std::vector<std::size_t> leafLayers(const std::vector<Layer>& layers);

/// Whether it is all that an accelerator runs in one go, as opposed to one operator.
bool isWholePartition(const Layer& layer);

/// Such a layer is named after its type, as in "AvgPool added by Vela".
bool isAddedByCompiler(const Layer& layer);

/// A remainder has none, and nor have layers that are lumped together, or a partition that does nothing.
bool hasOperatorType(const Layer& layer);

/// Adds those of a part's figures that add up: its time, share, cycles and MACs.
void addAmounts(Metrics& sums, const Metrics& part);

/// The leaves and the remainders, which add up to the model, heaviest first.
std::vector<std::size_t> rankedParts(const std::vector<Layer>& layers);

} // namespace npuscope
