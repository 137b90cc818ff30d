#pragma once

#include "ui/charts/canvas.h"

namespace npuscope {

/// The sizes and texts of a horizontal bar chart, worked out before anything is painted. Lengths are in pixels.
///
/// Each row has a band of the same height. Its name stands left of the bars or above them, and its end label
/// follows the longest bar. The canvas and the chart, which must have a row, have to outlive the layout.
class BarLayout {
public:
    BarLayout(const Canvas& canvas, const QRectF& available, const BarChart& chart);

    /// How many of the chart's rows fit into `available` with text that can be read; at least one.
    static std::size_t rowsThatFit(const ChartStyle& style, const QRectF& available, const BarChart& chart);

    /// The rows with their names, and the axis. A marker's label stands above it.
    const QRectF& bounds() const { return m_bounds; }
    /// The part of bounds() that is left for the bars and the axis.
    QRectF chartArea() const;
    /// The axis reaches far enough for every bar and for the label after it.
    double axisMaximum() const;

    /// The share of a row's band that its bars take.
    double barShare() const;
    /// 1 where segments are stacked.
    double mostBarsInRow() const { return m_mostBarsInRow; }

    double textSize() const { return m_textSize; }
    QFont rowFont(const BarRow& row) const;
    /// For the second line of a row's name.
    QFont noteFont() const;
    /// For the label after each of the bars that lie side by side.
    QFont barLabelFont(const BarRow& row) const;

    bool hasNamesAbove() const { return m_hasNamesAbove; }
    double nameColumnWidth() const { return m_nameColumnWidth; }

    /// One line, or two where the name has a note and the band has room for it.
    QStringList nameLines(const BarRow& row) const;
    /// The label after a bar, without those of its later parts that would leave the bars too little room.
    QString labelAfterBar(const std::string& label, const QFont& font) const;

private:
    void sizeRows();
    void placeNames();
    double barLabelSize() const;
    double axisWidth() const;

    const Canvas& m_canvas;
    const BarChart& m_chart;
    double m_em;
    QRectF m_bounds;
    double m_bandHeight = 0;
    double m_textSize = 0;
    double m_mostBarsInRow = 1;
    bool m_hasNamesAbove = false;
    double m_nameColumnWidth = 0;
};

} // namespace npuscope
