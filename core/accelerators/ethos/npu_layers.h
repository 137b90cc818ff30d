#pragma once

#include "core/accelerators/ethos/layer_map.h"
#include "core/analysis/result.h"

namespace npuscope {

/// A layer of one `ethos-u` operator, with its operations. Both have cycles but no times yet.
struct NpuLayer {
    Layer layer;
    std::vector<Layer> operations;
};

/// The inside of one `ethos-u` operator.
struct OpenedPartition {
    std::vector<NpuLayer> layers;
    /// Cycles that belong to no layer.
    Value setUpCycles = 0;
};

/// A run's command streams and, where its debug database fits them, its layer map.
struct NpuProgram {
    std::vector<CommandStream> streams;
    std::optional<LayerMap> map;
};

/// Adds a finding when the database has to be refused.
NpuProgram readProgram(Result& result, const Run& run);

/// From the QREAD traces, origin `sampled`; empty without any. Adds the trace's own metrics and findings.
std::vector<OpenedPartition> tracedPartitions(Result& result, const Run& run, const NpuProgram& program);

/// From Vela's per-layer estimate; empty without one.
std::vector<OpenedPartition> estimatedPartitions(const Run& run, const NpuProgram& program);

/// Sets a layer's MAC and DDR use from its cycles, MACs and bytes.
void addLayerUtilization(Metrics& metrics, const Value& macsPerCycle);

} // namespace npuscope
