#pragma once

#include "core/analysis/model/model_graph.h"
#include "core/figures/graph_chart.h"

namespace npuscope {

enum class GraphColour { Time, Placement, Limit, Change };

struct GraphOptions {
    GraphColour colour = GraphColour::Time;
    /// What Change is against.
    ResultPtr baseline;
};

/// The model's graph. Item i of the chart is node i of `graphOf(*result)`. `result` may be null.
Figure graphFigure(const ResultPtr& result, const GraphOptions& options = {});

/// The graph of `result`, with what was added, removed, faster or slower than in `baseline`. Either may be null.
Figure graphDifferenceFigure(const ResultPtr& baseline, const ResultPtr& result);

/// The chart before its steps are arranged, with every item coloured by its placement. `graph` must have nodes.
GraphChart plainGraphChart(const Result& result, const ModelGraph& graph);

/// Those of `entries` that some item has.
std::vector<LegendEntry> graphLegend(const GraphChart& chart, std::vector<LegendEntry> entries);

} // namespace npuscope
