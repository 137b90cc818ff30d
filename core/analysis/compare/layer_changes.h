#pragma once

#include "core/analysis/compare/change.h"
#include "core/run/layer.h"

namespace npuscope {

enum class LayerFate { Faster, Slower, Unchanged, Added, Removed };

std::string_view fateName(LayerFate fate);

/// A part of the model in either run or in both.
struct LayerChange {
    /// Indices into each run's layers.
    std::optional<std::size_t> before;
    std::optional<std::size_t> after;
    /// In the unit of `sizeMetric`.
    Change size;
    LayerFate fate = LayerFate::Unchanged;
    /// It is one of the parts that make up the model without overlap.
    bool isLeaf = false;

    /// What it adds to the model's size: all of an added part, and minus all of a removed one.
    double effect() const;
};

/// Layers are timed in one process and have no interval, so a change counts only beyond both of these.
constexpr double leastLayerChangePercent = 10;
constexpr double leastShareOfModelPercent = 0.2;

/// Matches by level and name, and repeated names in order. Gives the candidate's parts in their order, and then the
/// removed ones. Single operations are left out. Empty unless both have layers, in the same unit.
std::vector<LayerChange> matchLayers(const std::vector<Layer>& before, const std::vector<Layer>& after);

} // namespace npuscope
