#pragma once

#include "core/accelerators/ethos/layer_map.h"
#include "core/analysis/model/layer_tree.h"

namespace npuscope {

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

} // namespace npuscope
