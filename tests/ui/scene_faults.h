#pragma once

#include "ui/charts/graph_plot.h"

/// Checks of a laid-out graph that know nothing of how it was laid out. Each gives the first fault, or nothing.
namespace npuscope::test {

inline bool crossesRect(const SceneWire& wire, const QRectF& rect)
{
    const auto inner = rect.adjusted(0.01, 0.01, -0.01, -0.01);
    if (!inner.intersects(toQt(wire.bounds).adjusted(-1, -1, 1, 1)))
        return false;
    const QPolygonF corners(inner);
    for (std::size_t index = 1; index < wire.points.size(); ++index) {
        const QLineF line(wire.points[index - 1].x, wire.points[index - 1].y, wire.points[index].x,
                          wire.points[index].y);
        for (int side = 0; side < 4; ++side) {
            if (inner.contains(line.p1())
                || line.intersects({corners[side], corners[side + 1]}) == QLineF::BoundedIntersection)
                return true;
        }
    }
    return false;
}

inline std::string overlapFault(const GraphScene& scene)
{
    std::vector<std::pair<QRectF, std::string>> solids;
    for (const auto& card : scene.cards) {
        solids.emplace_back(toQt(card.rect), "card " + card.texts.front().words);
        for (const auto& text : card.texts) {
            if (!toQt(card.rect).contains(toQt(text.rect)))
                return text.words + " leaves its card";
        }
    }
    for (const auto& label : scene.labels)
        solids.emplace_back(toQt(label.rect), label.words);
    for (const auto& group : scene.groups) {
        for (const auto& text : group.texts) {
            solids.emplace_back(toQt(text.rect), text.words);
            if (!toQt(group.rect).contains(toQt(text.rect)))
                return text.words + " leaves its box";
        }
        for (const auto* other = scene.groups.data(); other != &group; ++other) {
            if (toQt(group.rect).intersects(toQt(other->rect)))
                return "two groups overlap";
        }
    }
    for (auto one = solids.begin(); one != solids.end(); ++one) {
        if (!QRectF(-0.5, -0.5, scene.width + 1, scene.height + 1).contains(one->first))
            return one->second + " leaves the scene";
        for (auto other = solids.begin(); other != one; ++other) {
            if (one->first.intersects(other->first))
                return one->second + " overlaps " + other->second;
        }
        if (std::ranges::any_of(scene.wires, [&](const SceneWire& wire) { return crossesRect(wire, one->first); }))
            return "a wire crosses " + one->second;
    }
    return {};
}

inline std::string enclosureFault(const GraphLayout& layout)
{
    for (const auto& box : layout.scene.cards) {
        const auto& card = layout.graph.cards[box.index];
        bool isEnclosed = false;
        for (const auto& group : layout.scene.groups) {
            if (group.index != card.group && toQt(group.rect).intersects(toQt(box.rect)))
                return card.title + " is in another's box";
            isEnclosed = isEnclosed || toQt(group.rect).contains(toQt(box.rect));
        }
        if (isEnclosed != (card.group >= 0))
            return card.title + " is outside its box";
    }
    return {};
}

/// Every link of the chart must be within a card, a wire from one card to the other, or named on both.
inline std::string linkFault(const GraphChart& chart, const GraphLayout& layout)
{
    const auto& cards = layout.scene.cards;
    const auto touches = [&](Point point, int card) {
        return toQt(cards[card].rect).adjusted(0, -0.01, 0, 0.01).contains(QPointF(point.x, point.y));
    };
    const auto hasStub = [&](int card, const char* arrow) {
        return std::ranges::any_of(cards[card].texts,
                                   [&](const SceneText& text) { return text.words.starts_with(arrow); });
    };
    for (const auto& link : chart.links) {
        const int from = layout.graph.cardOf[link.from];
        const int to = layout.graph.cardOf[link.to];
        const bool isDrawn = std::ranges::any_of(layout.scene.wires, [&](const SceneWire& wire) {
            return touches(wire.points.front(), from) && touches(wire.points.back(), to);
        });
        if (from != to && !isDrawn && !(hasStub(from, "→") && hasStub(to, "←")))
            return "nothing leads to " + chart.items[link.to].title;
    }
    return {};
}

/// In windows of two sizes, folded and not, and on a slide.
inline std::string layoutFault(const GraphChart& chart)
{
    for (const auto& layout : {layOutGraph(chart, {}, 1500, 800), layOutGraph(chart, chart.blocks, 700, 300)}) {
        for (const auto& fault : {overlapFault(layout.scene), enclosureFault(layout), linkFault(chart, layout)}) {
            if (!fault.empty())
                return fault;
        }
    }
    const auto slide = fitGraph(chart, 872, 300, 10);
    if (slide.scale * sceneTextSize < 9.999 || slide.offset.x < -0.01 || slide.offset.y < -0.01)
        return "it does not fit a slide in 10 pt";
    return overlapFault(slide.scene);
}

} // namespace npuscope::test
