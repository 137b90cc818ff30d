#include "ui/charts/graph_layout.h"

#include "core/figures/graph_blocks.h"
#include "ui/charts/graph_sheet.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// A small graph is enlarged by no more than this, and is not cut into more columns to gain beyond it.
constexpr double mostEnlargement = 1.5;

/// All of a layout that does not depend on the height of its columns.
struct MeasuredGraph {
    MeasuredGraph(const GraphChart& source, const std::vector<GraphBlock>& folded, GraphMedium target,
                  const std::stop_token& stop = {})
        : chart(source)
        , medium(target)
        , graph(foldGraph(source, folded, target))
        , ranked(rankGraph(graph, target, stop))
        , faces(measureCards(graph, ranked, target))
    {
    }

    GraphSheet sheet(double columnHeight) const { return {chart, graph, ranked, faces, medium, columnHeight}; }

    const GraphChart& chart;
    GraphMedium medium;
    FoldedGraph graph;
    RankedGraph ranked;
    std::vector<CardFace> faces;
};

struct ColumnFit {
    double columnHeight = 0;
    double scale = 0;
};

/// The column height with which the graph is largest in the room. It gives up once `leastScale` is out of reach.
ColumnFit bestColumns(const MeasuredGraph& measured, double width, double height, double leastScale)
{
    constexpr int tries = 18;
    ColumnFit best;
    for (int step = 0; step < tries; ++step) {
        const double columnHeight = 1.05 * height / leastScale * std::pow(0.95, step);
        const auto sheet = measured.sheet(columnHeight);
        const double scale = std::min({width / sheet.width(), height / sheet.height(), mostEnlargement * leastScale});
        if (scale > best.scale)
            best = {columnHeight, scale};
        if (sheet.width() * leastScale > 1.25 * width)
            break;
    }
    return best;
}

} // namespace

GraphLayout layOutGraph(const GraphChart& chart, const std::vector<GraphBlock>& folded, double width, double height,
                        const std::stop_token& stop)
{
    // A ribbon any longer than this would leave nothing to see in the map.
    constexpr double widestAspect = 9;
    MeasuredGraph measured(chart, folded, GraphMedium::Window, stop);
    if (stop.stop_requested())
        return {};
    auto fit = bestColumns(measured, width, height, readableGraphScale);
    if (fit.scale < readableGraphScale) {
        const double tallest = height / readableGraphScale;
        fit.columnHeight = tallest;
        const auto ribbon = measured.sheet(tallest);
        if (const double aspect = ribbon.width() / ribbon.height(); aspect > 2 * widestAspect) {
            fit.columnHeight *= std::sqrt(aspect / widestAspect);
        } else {
            // A column comes out somewhat shorter or taller than is asked for.
            fit.columnHeight *= 1.15;
            while (fit.columnHeight > 0.7 * tallest && measured.sheet(fit.columnHeight).height() > tallest)
                fit.columnHeight *= 0.96;
        }
    }
    if (stop.stop_requested())
        return {};
    auto scene = measured.sheet(fit.columnHeight).scene();
    return {std::move(measured.graph), std::move(scene)};
}

FittedScene fitGraph(const GraphChart& chart, double width, double height, double smallestText)
{
    constexpr std::size_t mostCards = 40;
    constexpr double captionHeight = sceneLineHeight + 4;
    const double leastScale = smallestText / sceneTextSize;
    for (auto cards = std::min(chart.steps.size(), mostCards);; cards -= 1 + cards / 16) {
        const MeasuredGraph measured(chart, blocksForAtMost(chart, cards), GraphMedium::Slide);
        const auto caption = describeFolding(measured.graph);
        const double below = caption.empty() ? 0 : captionHeight;
        const auto fit = bestColumns(measured, width, std::max(1.0, height - below * leastScale), leastScale);
        if (fit.scale < leastScale && cards > 1)
            continue;

        auto scene = measured.sheet(fit.columnHeight).scene();
        if (!caption.empty()) {
            const double captionWidth = sceneTextWidth(caption, GraphMedium::Slide);
            scene.labels.push_back(
                {{0, scene.height + 4, captionWidth, sceneLineHeight}, caption, {ScenePaint::Role::Muted}});
            scene.width = std::max(scene.width, captionWidth);
            scene.height += below;
        }
        const double scale = std::min({width / scene.width, height / scene.height, mostEnlargement * leastScale});
        const Point offset{(width - scale * scene.width) / 2, (height - scale * scene.height) / 2};
        return {std::move(scene), scale, offset};
    }
}

} // namespace npuscope
