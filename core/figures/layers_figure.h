#pragma once

#include "core/figures/figure.h"

namespace npuscope {

enum class FlameOrder { Time, HeaviestFirst };

struct FlameOptions {
    FlameOrder order = FlameOrder::Time;
};

/// The model's parts as a flame chart. Item i of the chart is `result->layers[i]`. `result` may be null.
Figure layersFigure(const ResultPtr& result, const FlameOptions& options = {});

} // namespace npuscope
