#pragma once

#include "core/figures/graph_scene.h"
#include "ui/charts/graph_ranks.h"

/// How a card looks, and how much room that takes.
namespace npuscope {

struct CardFace {
    /// The least that its words need.
    double width = 0;
    double height = 0;
    std::vector<std::string> noteLines;
    /// "← #3 ADD" and "→ 240 readers".
    std::string stubIn;
    std::string stubOut;
    /// Of the tensor that leaves it, if there is only one.
    std::string shape;
};

constexpr double sceneLineHeight = 14;

/// Needs no font, so any thread may call it. It errs on the wide side.
double sceneTextWidth(const std::string& words, GraphMedium medium, bool isBold = false, double size = sceneTextSize);

std::vector<CardFace> measureCards(const FoldedGraph& graph, const RankedGraph& ranked, GraphMedium medium);

/// `rect` has the face's height, and at least its width.
SceneBox drawCard(const GraphCard& card, const CardFace& face, const SceneRect& rect, GraphMedium medium);

} // namespace npuscope
