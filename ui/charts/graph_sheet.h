#pragma once

#include "ui/charts/graph_column.h"

namespace npuscope {

/// A ranked graph, set in columns like a newspaper's, so that a deep network fills a wide page.
///
/// Nothing overlaps by construction. Within a rank, and beside labels, wires run straight down in room of their own.
/// They move sideways only in the empty strips between ranks, and around the ends of columns.
class GraphSheet {
public:
    /// All the arguments must outlive it. Columns come out at about `columnHeight` or less.
    GraphSheet(const GraphChart& chart, const FoldedGraph& graph, const RankedGraph& ranked,
               const std::vector<CardFace>& faces, GraphMedium medium, double columnHeight);

    double width() const { return m_width; }
    double height() const { return m_height; }
    GraphScene scene() const;

private:
    struct Column {
        /// Its ranks.
        std::size_t first = 0;
        std::size_t end = 0;
        /// With the margins of its groups' boxes.
        SceneRect rect;
        /// The vertices whose tensors go on in the next column, from right to left.
        std::vector<int> leaving;
    };

    struct Row {
        std::size_t column = 0;
        double top = 0;
        /// The strip above it in which wires bend.
        double bendTop = 0;
        double bendBottom = 0;
    };

    double cardsHeight(std::size_t rank) const;
    bool startsGroup(std::size_t rank) const;
    bool isFirstOfGroup(std::size_t rank) const;
    double headerHeight(std::size_t rank) const;
    std::vector<int> leavingFrom(std::size_t rank) const;
    std::size_t columnEnd(std::size_t first, double columnHeight) const;
    void placeColumn(Column& column);
    double bendHeight(std::size_t rank) const;
    void addGroupBox(Column& column, std::size_t first, std::size_t last, double top, double bottom);
    /// Where the wire between two vertices meets `vertex`.
    double portOf(int vertex, int other) const;
    SceneRect rectOf(int card) const;
    void addHop(std::vector<Point>& points, int upper, int lower) const;
    SceneWire wireOf(const GraphRoute& route) const;
    void addShapeLabel(GraphScene& scene, int card) const;

    const GraphChart& m_chart;
    const FoldedGraph& m_graph;
    const RankedGraph& m_ranked;
    const std::vector<CardFace>& m_faces;
    GraphMedium m_medium;
    std::vector<Column> m_columns;
    std::vector<Row> m_rows;
    std::vector<VertexPlace> m_places;
    std::vector<SceneBox> m_groups;
    double m_width = 0;
    double m_height = 0;
};

} // namespace npuscope
