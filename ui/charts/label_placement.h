#pragma once

#include "ui/charts/canvas.h"
#include "ui/charts/flame_geometry.h"
#include "ui/charts/qt_charts_adapter.h"

/// Keeping labels off each other.
namespace npuscope {

/// Puts each label at the nearest free place around its mark, shortened if need be, or leaves it to the tooltip.
class PointLabels {
public:
    /// The more labels there will be, the smaller and shorter they are.
    PointLabels(Canvas& canvas, const QRectF& area, std::size_t count);

    void avoid(const QRectF& mark) { m_marks.push_back(mark); }
    void avoid(const QLineF& line) { m_lines.push_back(line); }
    void add(const std::string& text, const QRectF& mark, const QColor& colour);
    /// A label of the chart's own, which is never shortened.
    void addFixed(const std::string& text, const QPointF& near, const QColor& colour);
    /// Returns the places that the labels take.
    std::vector<QRectF> placeAll();
    /// After placeAll().
    void paint() const;

private:
    struct Label {
        QString text;
        QRectF mark;
        QColor colour;
        bool isFixed = false;
        /// Null while it has no place.
        QRectF rect;
        /// Null for a label right beside its mark.
        QLineF leader;
    };

    bool isFree(const QRectF& rect, const QLineF& leader) const;
    void place(Label& label);

    Canvas& m_canvas;
    QRectF m_area;
    QFont m_font;
    double m_widest;
    std::vector<QRectF> m_marks;
    std::vector<QLineF> m_lines;
    std::vector<Label> m_labels;
};

/// Moves stretches of an axis until none overlap and all lie within `room`, keeping their order along it.
void spreadApart(std::vector<Interval>& places, Interval room);

/// Draws an upright line with a gap wherever it would cross one of `obstacles`.
void drawLineAround(QPainter& painter, double x, Interval extent, const std::vector<QRectF>& obstacles);

/// Draws a line at each tick of both axes, with such gaps.
void drawGridAround(const Canvas& canvas, const Plot& plot, const std::vector<QRectF>& obstacles);

} // namespace npuscope
