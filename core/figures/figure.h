#pragma once

#include "core/analysis/result.h"

#include <variant>

namespace npuscope {

/// What a colour stands for. The theme gives each meaning one colour, the same in every chart.
enum class Meaning {
    Npu,
    Cpu,
    Gpu,
    /// Of which it is not known what it runs on.
    Delegate,
    Axi0,
    Axi1,
    Stage,
    Remainder,
    Whole,
    // Kinds of layer.
    Convolution,
    Depthwise,
    Pooling,
    Elementwise,
    OtherKind,
    // Stages of an application.
    Capture,
    Preprocessing,
    Drawing,
    Display,
    Function,
    Line,
    // Against a baseline.
    Faster,
    Slower,
    Added,
    Removed,
    // Bands of an operator's share of the time.
    Cool,
    Mild,
    Warm,
    Hot,
    Hottest,
    // Bands of MAC use.
    UseLowest,
    UseLow,
    UseFair,
    UseHigh,
};

struct LegendEntry {
    std::string label;
    Meaning meaning = Meaning::Whole;
    bool hatched = false;

    bool operator==(const LegendEntry&) const = default;
};

/// A labelled line across a chart at one value.
struct Marker {
    double value = 0;
    std::string label;
};

struct BarSegment {
    double value = 0;
    Meaning meaning = Meaning::Whole;
    /// For a figure that was estimated, simulated or entered.
    bool hatched = false;
    /// Written on the segment where it fits, or after it when segments lie side by side.
    std::string label;
    std::string tooltip;
};

struct BarRow {
    std::string label;
    /// The id of the run that a click selects, if any.
    std::string key;
    std::vector<BarSegment> segments;
    /// Written after the bar; the reason, for a row without one.
    std::string endLabel;
    /// Where the bar starts.
    double offset = 0;
    bool isTotal = false;
};

/// Horizontal bars, so that long names stay level.
struct BarChart {
    std::vector<BarRow> rows;
    std::string axisTitle;
    bool sideBySide = false;
    std::optional<Marker> marker;
    /// Where there is no room for all rows, the shortest bars are kept instead of the longest.
    bool isAboutShortest = false;
};

struct LineChart {
    std::vector<Point> points;
    Meaning meaning = Meaning::Whole;
    std::string xTitle;
    std::string yTitle;
    /// Values on the y axis.
    std::vector<Marker> markers;
};

struct Series {
    std::vector<Point> points;
    Meaning meaning = Meaning::Whole;
};

/// Several lines over time, which the legend names.
struct SeriesChart {
    std::vector<Series> series;
    std::string xTitle;
    std::string yTitle;
    /// The least that the y axis covers.
    double lowest = 0;
    double highest = 0;
};

/// One thin stacked column for each frame, or for each stretch of frames.
struct StripChart {
    struct Column {
        /// The frame's number, and for a stretch that of its first frame.
        std::size_t frame = 0;
        /// One for each of `meanings`, from the bottom up.
        std::vector<double> values;
        std::string key;
        std::string tooltip;
        bool isSelected = false;
        bool isDimmed = false;
    };

    std::vector<Meaning> meanings;
    std::vector<Column> columns;
    /// The number after the last frame.
    std::size_t end = 0;
    Marker budget;
};

struct Histogram {
    double start = 0;
    double binWidth = 0;
    std::vector<double> bins;
    Meaning meaning = Meaning::Whole;
    std::string xTitle;
    std::string yTitle;
    /// Values on the x axis.
    std::vector<Marker> markers;
};

struct ScatterPoint {
    Point position;
    std::string label;
    /// The id of its run.
    std::string key;
    Meaning meaning = Meaning::Whole;
    std::string tooltip;
};

struct ScatterChart {
    std::vector<ScatterPoint> points;
    std::string xTitle;
    std::string yTitle;
};

struct RooflinePoint {
    /// MACs per DDR byte, and MACs per cycle.
    Point position;
    /// Only a model has a label and a key.
    std::string label;
    std::string key;
    /// A layer's share of its model, from 0 to 1.
    double weight = 0;
    /// For an estimate.
    bool hollow = false;
    std::string tooltip;
};

struct Roofline {
    /// MACs per cycle.
    double peak = 0;
    double bytesPerCycle = 0;
    std::vector<RooflinePoint> points;
};

/// What a span shows. Several spans can share one item.
struct FlameItem {
    std::string label;
    std::string type;
    std::string tooltip;
    Meaning meaning = Meaning::Whole;
    bool hatched = false;
    /// What selecting it selects, if anything.
    std::string key;
    /// Another name by which a search finds it, such as its tensor's.
    std::string alias;
};

struct FlameSpan {
    double start = 0;
    double end = 0;
    std::uint32_t item = 0;
};

struct Interval {
    double start = 0;
    double end = 0;

    double length() const { return end - start; }
    bool operator==(const Interval&) const = default;
};

/// A quantity over a flame chart's time, on a track of its own below the rows.
struct FlameCounter {
    std::string label;
    std::string unit;
    /// The value at the top of the track.
    double highest = 0;
    Meaning meaning = Meaning::Whole;
    /// In order. Each holds for the time since the one before.
    std::vector<Point> points;
};

struct FlameChart {
    /// One row for each depth, sorted by start and without overlap.
    std::vector<std::vector<FlameSpan>> rows;
    std::vector<FlameItem> items;
    std::string unit;
    /// Otherwise the height goes to the crowded rows.
    bool hasEvenRows = false;
    /// For a timeline, one for each row; a row that continues the one above has an empty one.
    std::vector<std::string> rowLabels;
    std::vector<FlameCounter> counters;
    /// What to show first, if not all.
    std::optional<Interval> focus;

    double extent() const { return rows.empty() || rows[0].empty() ? 0 : rows[0].back().end; }
};

struct GraphChart;

/// Stands in for a chart that has no data, and says what to do next.
struct NoChart {
    std::string advice;
};

/// A chart, described without Qt. The window and every export draw the same Figure. All texts are plain text.
struct Figure {
    std::string title;
    std::string subtitle;
    std::vector<LegendEntry> legend;
    /// A flame chart may hold millions of spans, and a graph thousands of operators, so they are shared.
    std::variant<NoChart, BarChart, LineChart, SeriesChart, StripChart, Histogram, ScatterChart, Roofline,
                 std::shared_ptr<const FlameChart>, std::shared_ptr<const GraphChart>>
        chart;
    /// Printed prominently: the chart may mislead without it.
    std::string warning;
    /// Board, runtime, run count and origin.
    std::string footer;

    bool isEmpty() const { return std::holds_alternative<NoChart>(chart); }
};

} // namespace npuscope
