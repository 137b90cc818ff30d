#pragma once

#include "core/writers/office/page.h"
#include "core/writers/office/scale.h"

#include <map>

namespace npuscope::office {

inline constexpr Font axisFont{12};
/// Below the plot area, for the ticks and the title.
inline constexpr double axisHeight = 46;

struct DataLabel {
    Text text;
    /// As the schema spells it, such as "ctr" or "outEnd". PowerPoint rejects one that the kind of chart lacks.
    std::string position;
    std::string fill = noFill;
};

struct DataSeries {
    std::string name;
    /// NaN is an empty cell.
    std::vector<double> values;
    /// Only where there are no categories.
    std::vector<double> xValues;
    /// A fill, or for a line its outline.
    std::string look;
    /// The fills that differ from `look`, and the labels, by the point's index.
    std::map<std::size_t, std::string> fills;
    std::map<std::size_t, DataLabel> labels;
    /// A dot on each point, in points across; 0 for none.
    int dotSize = 0;
    std::string dotFill;
    /// The points' names in full, which only the workbook shows.
    std::vector<std::string> names;
};

/// A chart whose plot area and scales are fixed, so that shapes can be placed on it exactly.
struct NativeChart {
    enum class Kind { StackedBars, SideBySideBars, Columns, Points };

    Kind kind = Kind::Points;
    /// Both on the slide.
    Box frame;
    Box plot;
    /// The chart does not show the scale along its categories, and columns have no labels below them.
    Scale x;
    Scale y;
    std::vector<std::string> categories;
    Font categoryFont = axisFont;
    /// Between categories, in per cent of a bar's thickness.
    int gap = 0;
    std::vector<DataSeries> series;

    double xOf(double value) const { return plot.x + plot.width * x.shareOf(value); }
    double yOf(double value) const { return plot.bottom() - plot.height * y.shareOf(value); }
};

/// What is left of `frame` beside a vertical axis and above a horizontal one.
Box plotArea(const Box& frame, const Scale& y);
/// What the legend calls the meaning, or `otherwise`.
std::string seriesName(const std::vector<LegendEntry>& legend, Meaning meaning, const std::string& otherwise);

/// With its data as cached values and as a workbook.
void addChart(Page& page, const NativeChart& chart);

} // namespace npuscope::office
