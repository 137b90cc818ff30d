#pragma once

#include "core/figures/layer_colours.h"

namespace npuscope {

enum class FlameOrder { Time, HeaviestFirst };

struct FlameOptions {
    FlameOrder order = FlameOrder::Time;
    FlameColour colour = FlameColour::Kind;
};

/// The model's parts as a flame chart. Item i of the chart is `result->layers[i]`. `result` may be null.
Figure layersFigure(const ResultPtr& result, const FlameOptions& options = {});

/// Its heaviest layers as bars, and all the rest as one. `result` may be null.
Figure topLayersFigure(const ResultPtr& result);

} // namespace npuscope
