#pragma once

#include "core/analysis/model/model_graph.h"

namespace npuscope {

/// For each node of `after`, the node of `before` that it stems from, or -1. No node is taken twice. Names, types and
/// places in the graph decide, and shapes only break ties, so that a resized model still matches.
std::vector<int> matchNodes(const ModelGraph& before, const ModelGraph& after);

} // namespace npuscope
