#pragma once

#include "core/analysis/model/operator_types.h"
#include "core/figures/layer_colours.h"
#include "core/figures/table.h"

namespace npuscope {

enum class FlameOrder { Time, HeaviestFirst, ByType };

struct FlameOptions {
    FlameOrder order = FlameOrder::Time;
    FlameColour colour = FlameColour::Kind;
};

/// What every chart of the result's layers says around itself. Without layers, its chart says how to get them.
Figure layersCaptions(const ResultPtr& result);

/// The model's parts as a flame chart. Item i of the chart is `result->layers[i]`; when they are grouped, the operator
/// types follow, keyed by their names. `result` may be null.
Figure layersFigure(const ResultPtr& result, const FlameOptions& options = {});

/// The layer that an item of that chart shows, or all those of an operator type.
std::vector<int> layersOfItem(const Result& result, const FlameChart& chart, std::uint32_t item);

/// Its heaviest layers as bars, and all the rest as one. `result` may be null.
Figure topLayersFigure(const ResultPtr& result);

/// The heading of a figure that each layer has. It sets a compiler's times apart from the predicted headline.
Column layerMetricColumn(const Result& result, MetricName name);

} // namespace npuscope
