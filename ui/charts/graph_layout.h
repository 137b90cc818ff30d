#pragma once

#include "core/figures/graph_cards.h"
#include "core/figures/graph_scene.h"

#include <stop_token>

/// From a graph chart to a scene. Any thread may call these.
namespace npuscope {

struct GraphLayout {
    FoldedGraph graph;
    GraphScene scene;
};

/// The smallest scale at which the window's text is easy to read.
constexpr double readableGraphScale = 0.8;

/// For a window of this size in pixels. If the graph cannot be read there as a whole, its columns are as tall as the
/// window, and it goes on to the right. Empty after a stop.
GraphLayout layOutGraph(const GraphChart& chart, const std::vector<GraphBlock>& folded, double width, double height,
                        const std::stop_token& stop = {});

/// For a slide: the whole model, folded until no text is smaller than `smallestText`, with a line that says so.
FittedScene fitGraph(const GraphChart& chart, double width, double height, double smallestText);

} // namespace npuscope
