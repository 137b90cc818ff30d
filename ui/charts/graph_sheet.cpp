#include "ui/charts/graph_sheet.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

/// Below a rank's cards, for the shapes of their tensors.
constexpr double shapeStrip = 15;
constexpr double arrowStrip = 5;
constexpr double groupMargin = 8;
/// Between wires that go round the end of a column together.
constexpr double wirePitch = 5;
constexpr double turnMargin = 9;
/// From a card's side to its outermost wire.
constexpr double portMargin = 12;

/// A smooth step sideways, which leaves and arrives downwards.
void addBend(std::vector<Point>& points, Point from, Point to)
{
    constexpr int pieces = 12;
    for (int piece = 0; piece <= pieces; ++piece) {
        const double t = static_cast<double>(piece) / pieces;
        points.push_back(
            {std::lerp(from.x, to.x, t * t * (3 - 2 * t)), std::lerp(from.y, to.y, t * (1.8 - t * (2.4 - 1.6 * t)))});
    }
}

/// A rounded right angle. The directions are unit steps along an axis.
void addCorner(std::vector<Point>& points, Point corner, Point arriving, Point leaving)
{
    constexpr double radius = turnMargin / 2;
    constexpr int pieces = 4;
    for (int piece = 0; piece <= pieces; ++piece) {
        const double t = static_cast<double>(piece) / pieces;
        const double before = radius * (1 - t) * (1 - t);
        const double after = radius * t * t;
        points.push_back(
            {corner.x - before * arriving.x + after * leaving.x, corner.y - before * arriving.y + after * leaving.y});
    }
}

double turnWidth(std::size_t wires)
{
    return wires == 0 ? 0 : turnMargin + wirePitch * static_cast<double>(wires - 1);
}

} // namespace

GraphSheet::GraphSheet(const GraphChart& chart, const FoldedGraph& graph, const RankedGraph& ranked,
                       const std::vector<CardFace>& faces, GraphMedium medium, double columnHeight)
    : m_chart(chart)
    , m_graph(graph)
    , m_ranked(ranked)
    , m_faces(faces)
    , m_medium(medium)
    , m_rows(ranked.ranks.size())
    , m_places(ranked.rankOf.size())
{
    double top = 1;
    for (std::size_t first = 0; first < m_rows.size(); first = m_columns.back().end) {
        const auto end = columnEnd(first, columnHeight);
        for (auto rank = first; rank < end; ++rank)
            m_rows[rank].column = m_columns.size();
        m_columns.push_back({.first = first, .end = end, .leaving = leavingFrom(end - 1)});
        top = std::max(top, 1 + turnWidth(m_columns.back().leaving.size()));
    }
    double left = 1;
    for (auto& column : m_columns) {
        column.rect = {left, top};
        placeColumn(column);
        const double turn = turnWidth(column.leaving.size());
        m_width = column.rect.right() + 1;
        m_height = std::max(m_height, column.rect.bottom() + turn + 1);
        left = column.rect.right() + turn + turnMargin;
    }
}

double GraphSheet::cardsHeight(std::size_t rank) const
{
    double height = 0;
    for (const int vertex : m_ranked.ranks[rank])
        height = std::max(height, m_ranked.isCard(vertex) ? m_faces[vertex].height : 0);
    return height;
}

bool GraphSheet::startsGroup(std::size_t rank) const
{
    return m_ranked.groupOfRank[rank] >= 0
        && (rank == 0 || m_ranked.groupOfRank[rank - 1] != m_ranked.groupOfRank[rank]);
}

bool GraphSheet::isFirstOfGroup(std::size_t rank) const
{
    return m_ranked.firstRankOfGroup.at(m_ranked.groupOfRank[rank]) == rank;
}

/// Of a box that begins at this rank. Only a group's first box has its total.
double GraphSheet::headerHeight(std::size_t rank) const
{
    if (isFirstOfGroup(rank))
        return m_chart.groups[m_ranked.groupOfRank[rank]].total.empty() ? 17 : 31;
    return m_chart.groups.size() > 1 ? 17 : 4;
}

std::vector<int> GraphSheet::leavingFrom(std::size_t rank) const
{
    std::vector<int> leaving(m_ranked.ranks[rank].rbegin(), m_ranked.ranks[rank].rend());
    std::erase_if(leaving, [&](int vertex) { return m_ranked.below[vertex].empty(); });
    return leaving;
}

/// Of the ranks that nearly fill the column, it ends after the one that the fewest tensors leave.
std::size_t GraphSheet::columnEnd(std::size_t first, double columnHeight) const
{
    std::size_t best = first + 1;
    double leastCost = HUGE_VAL;
    double height = turnMargin;
    for (auto rank = first; rank < m_rows.size(); ++rank) {
        height += cardsHeight(rank) + shapeStrip + arrowStrip;
        if (m_ranked.groupOfRank[rank] >= 0 && (rank == first || startsGroup(rank)))
            height += headerHeight(rank) + groupMargin;
        if (rank > first && m_ranked.ranks[rank].size() != m_ranked.ranks[rank - 1].size())
            height += 12;
        if (height > columnHeight && rank > first)
            return best;
        const double cost = 0.22 * static_cast<double>(leavingFrom(rank).size()) - height / columnHeight;
        if (cost <= leastCost || height < 0.6 * columnHeight) {
            leastCost = height < 0.6 * columnHeight ? HUGE_VAL : cost;
            best = rank + 1;
        }
    }
    return m_rows.size();
}

double GraphSheet::portOf(int vertex, int other) const
{
    const auto& place = m_places[vertex];
    if (!m_ranked.isCard(vertex) || m_rows[m_ranked.rankOf[vertex]].column != m_rows[m_ranked.rankOf[other]].column)
        return place.middle;
    const double reach = place.width / 2 - portMargin;
    return std::clamp(m_places[other].middle, place.middle - reach, place.middle + reach);
}

double GraphSheet::bendHeight(std::size_t rank) const
{
    double widest = 0;
    for (const int upper : m_ranked.ranks[rank - 1]) {
        for (const int lower : m_ranked.below[upper])
            widest = std::max(widest, std::abs(portOf(upper, lower) - portOf(lower, upper)));
    }
    return widest < 0.01 ? 0 : std::min(10 + widest / 10, 36.0);
}

void GraphSheet::placeColumn(Column& column)
{
    const auto& groups = m_ranked.groupOfRank;
    const bool hasGroup =
        std::any_of(groups.begin() + static_cast<std::ptrdiff_t>(column.first),
                    groups.begin() + static_cast<std::ptrdiff_t>(column.end), [](int group) { return group >= 0; });
    const double margin = hasGroup ? groupMargin : 0;
    column.rect.width = placeAcross(m_ranked, m_faces, column.first, column.end, m_places) + 2 * margin;
    for (auto rank = column.first; rank < column.end; ++rank) {
        for (const int vertex : m_ranked.ranks[rank])
            m_places[vertex].middle += column.rect.x + margin;
    }

    double y = column.rect.y;
    double boxTop = 0;
    std::size_t boxFirst = 0;
    for (auto rank = column.first; rank < column.end; ++rank) {
        auto& row = m_rows[rank];
        row.bendTop = y;
        y += rank > column.first ? bendHeight(rank) : 0;
        row.bendBottom = y;
        if (groups[rank] >= 0 && (rank == column.first || startsGroup(rank))) {
            boxTop = y + (rank > column.first ? arrowStrip : 0);
            boxFirst = rank;
            y = boxTop + headerHeight(rank);
        }
        row.top = y + arrowStrip;
        y = row.top + cardsHeight(rank) + (groups[rank] < 0 && rank + 1 == m_rows.size() ? 0 : shapeStrip);
        if (groups[rank] >= 0 && (rank + 1 == column.end || groups[rank + 1] != groups[rank])) {
            y += 2;
            addGroupBox(column, boxFirst, rank, boxTop, y);
            y += 2;
        }
    }
    column.rect.height = y - column.rect.y;
}

/// The caption goes left of all the wires that enter, or else right of them, where the column can grow.
void GraphSheet::addGroupBox(Column& column, std::size_t first, std::size_t last, double top, double bottom)
{
    using Role = ScenePaint::Role;
    const auto& group = m_chart.groups[m_ranked.groupOfRank[first]];
    double boxLeft = HUGE_VAL;
    double boxRight = 0;
    for (auto rank = first; rank <= last; ++rank) {
        const auto& leftEnd = m_places[m_ranked.ranks[rank].front()];
        const auto& rightEnd = m_places[m_ranked.ranks[rank].back()];
        boxLeft = std::min(boxLeft, leftEnd.middle - leftEnd.width / 2 - groupMargin);
        boxRight = std::max(boxRight, rightEnd.middle + rightEnd.width / 2 + groupMargin);
    }
    const SceneRect rect{boxLeft, top, boxRight - boxLeft, bottom - top};
    SceneBox box{rect,
                 m_ranked.groupOfRank[first],
                 {{rect, 9, {Role::Colour, group.meaning, 0.07}, {Role::Colour, group.meaning, 0.5}}}};
    if (isFirstOfGroup(first) || m_chart.groups.size() > 1)
        box.texts.push_back({{}, group.label, {Role::Colour, group.meaning}, sceneTextSize, isFirstOfGroup(first)});
    if (isFirstOfGroup(first) && !group.total.empty())
        box.texts.push_back({{}, group.total, {Role::Text}});
    double width = 0;
    for (const auto& text : box.texts)
        width = std::max(width, sceneTextWidth(text.words, m_medium, text.isBold));

    double leftmost = HUGE_VAL;
    double rightmost = rect.x;
    for (const int upper : first == 0 ? std::vector<int>{} : m_ranked.ranks[first - 1]) {
        for (const int lower : m_ranked.below[upper]) {
            leftmost = std::min(leftmost, portOf(lower, upper));
            rightmost = std::max(rightmost, portOf(lower, upper));
        }
    }
    const double left = rect.x + groupMargin + width + 3 < leftmost ? rect.x + groupMargin : rightmost + 6;
    double y = top + 4;
    for (auto& text : box.texts) {
        text.rect = {left, y, width, sceneLineHeight};
        y += sceneLineHeight;
        boxRight = std::max(boxRight, left + width + 4);
    }
    box.rect.width = box.shapes.front().rect.width = boxRight - boxLeft;
    column.rect.width = std::max(column.rect.width, boxRight - column.rect.x);
    m_groups.push_back(std::move(box));
}

SceneRect GraphSheet::rectOf(int card) const
{
    const auto& place = m_places[card];
    return {place.middle - place.width / 2, m_rows[m_ranked.rankOf[card]].top, place.width, m_faces[card].height};
}

void GraphSheet::addHop(std::vector<Point>& points, int upper, int lower) const
{
    const double from = portOf(upper, lower);
    const double to = portOf(lower, upper);
    const auto& row = m_rows[m_ranked.rankOf[lower]];
    if (const auto index = m_rows[m_ranked.rankOf[upper]].column; index != row.column) {
        // The rightmost wire takes the innermost turn below, and the outermost above, so none crosses another.
        const auto& column = m_columns[index];
        const auto inside = static_cast<std::size_t>(std::ranges::find(column.leaving, upper) - column.leaving.begin());
        const double below = column.rect.bottom() + turnWidth(inside + 1);
        const double beside = column.rect.right() + turnWidth(inside + 1);
        const double above = column.rect.y - turnWidth(column.leaving.size() - inside);
        addCorner(points, {from, below}, {0, 1}, {1, 0});
        addCorner(points, {beside, below}, {1, 0}, {0, -1});
        addCorner(points, {beside, above}, {0, -1}, {1, 0});
        addCorner(points, {to, above}, {1, 0}, {0, 1});
    } else if (std::abs(from - to) >= 0.01) {
        addBend(points, {from, row.bendTop}, {to, row.bendBottom});
    }
}

SceneWire GraphSheet::wireOf(const GraphRoute& route) const
{
    const auto& vertices = route.vertices;
    SceneWire wire{vertices.front(), vertices.back()};
    wire.points.push_back({portOf(wire.from, vertices[1]), rectOf(wire.from).bottom()});
    for (std::size_t index = 1; index < vertices.size(); ++index)
        addHop(wire.points, vertices[index - 1], vertices[index]);
    wire.points.push_back({portOf(wire.to, vertices[vertices.size() - 2]), rectOf(wire.to).y});
    const auto [left, right] = std::ranges::minmax(wire.points, {}, &Point::x);
    const auto [top, bottom] = std::ranges::minmax(wire.points, {}, &Point::y);
    wire.bounds = {left.x, top.y, std::max(1.0, right.x - left.x), bottom.y - top.y};
    return wire;
}

/// Below the card, beside one of its wires and clear of the others.
void GraphSheet::addShapeLabel(GraphScene& scene, int card) const
{
    constexpr double clearance = 4;
    const auto& shape = m_faces[card].shape;
    if (shape.empty())
        return;
    const auto rect = rectOf(card);
    const double width = sceneTextWidth(shape, m_medium);
    std::vector<double> ports;
    ports.reserve(m_ranked.below[card].size());
    for (const int lower : m_ranked.below[card])
        ports.push_back(portOf(card, lower));
    std::ranges::sort(ports, {}, [&](double port) { return std::abs(port - rect.middle()); });
    for (const double port : ports) {
        for (const double left : {port + clearance, port - clearance - width}) {
            const auto isInTheWay = [&](double other) { return other > left - 2 && other < left + width + 2; };
            if (left < rect.x - 1 || left + width > rect.right() + 1 || std::ranges::any_of(ports, isInTheWay))
                continue;
            scene.labels.push_back({.rect = {left, rect.bottom() + 1, width, sceneLineHeight - 1},
                                    .words = shape,
                                    .paint = {ScenePaint::Role::Muted},
                                    .isAtRight = left < port});
            return;
        }
    }
}

GraphScene GraphSheet::scene() const
{
    GraphScene scene{.width = m_width, .height = m_height, .groups = m_groups};
    scene.wires.reserve(m_ranked.routes.size());
    for (const auto& route : m_ranked.routes)
        scene.wires.push_back(wireOf(route));
    scene.cards.reserve(m_graph.cards.size());
    for (int card = 0; card < std::ssize(m_graph.cards); ++card) {
        scene.cards.push_back(drawCard(m_graph.cards[card], m_faces[card], rectOf(card), m_medium));
        scene.cards.back().index = card;
        addShapeLabel(scene, card);
    }
    return scene;
}

} // namespace npuscope
