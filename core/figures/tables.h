#pragma once

#include "core/analysis/advice/advice.h"
#include "core/analysis/application/frame.h"
#include "core/figures/table.h"

namespace npuscope {

/// Sets of columns for the per-model table, which is too wide to be read whole.
enum class ColumnSet { Summary, Latency, Npu, Memory, Efficiency, Subgraphs, Model, All };

/// One row for each result, keyed by its id.
Table modelsTable(const Results& results, ColumnSet columns);

/// The model's leaf layers and remainders, heaviest first, keyed by their index in `result.layers`.
Table layersTable(const Result& result, std::size_t top = SIZE_MAX);

/// The same for a screen or a page, without what the labels say already and without the tensors' names.
Table briefLayersTable(const Result& result, std::size_t top = SIZE_MAX);

/// A C7x's subgraphs with their copy and processing times, keyed likewise.
Table subgraphsTable(const Result& result);

/// Stages, totals and the rest, per frame. A model's row is keyed by its run's id.
Table frameTable(const FrameTime& frame);

/// What removing each part of the frame would gain, most first.
Table gainsTable(const FrameTime& frame);

Table adviceTable(const std::vector<Advice>& list);

/// Each operator of the file, and where it runs.
Table nodesTable(const ModelInfo& model);

} // namespace npuscope
