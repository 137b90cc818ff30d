#include "core/figures/bar_limits.h"
#include "core/text/numbers.h"
#include "core/writers/html/axis.h"
#include "core/writers/html/bodies.h"
#include "core/writers/html/markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace npuscope::html {
namespace {

/// Two axes and what lies between them. Markers and points are named in a key below, where no line runs.
class Plot {
public:
    Plot(Axis x, Axis y, const PageStyle& style)
        : m_x(std::move(x))
        , m_y(std::move(y))
        , m_style(style)
    {
    }

    void addLine(const std::vector<Point>& points, Meaning meaning)
    {
        std::string corners;
        for (const auto& point : points)
            corners +=
                fmt::format("{:.1f},{:.1f} ", 1000 * m_x.fractionOf(point.x), 1000 * (1 - m_y.fractionOf(point.y)));
        m_shapes += fmt::format(R"(<svg viewBox="0 0 1000 1000" preserveAspectRatio="none" style="{}">)"
                                R"(<polyline points="{}"/></svg>)",
                                paint(meaning, m_style), corners);
    }

    /// `values` are stacked from the bottom up.
    void addColumn(Interval across, const std::vector<double>& values, const std::vector<Meaning>& meanings,
                   const std::string& tip)
    {
        std::string stops;
        double height = 0;
        for (std::size_t part = 0; part < std::min(values.size(), meanings.size()); ++part)
            stops +=
                fmt::format("#{:06x} 0 {},", m_style.colourOf(meanings[part]), m_y.placeOf(height += values[part]));
        m_shapes += fmt::format(
            R"(<div class="column" style="left:{};width:{};--parts:{}#0000 0"{}></div>)", m_x.placeOf(across.start),
            percent(m_x.fractionOf(across.end) - m_x.fractionOf(across.start)), stops, tooltip(tip));
    }

    /// One that has a label gets a number, which the key explains.
    void addPoint(Point position, Meaning meaning, const std::string& label, const std::string& tip,
                  bool isHollow = false)
    {
        const auto number = label.empty() ? "" : std::to_string(++m_namedPoints);
        const auto kind = fmt::format("point{}{}", label.empty() ? " small" : "", isHollow ? " hollow" : "");
        m_shapes +=
            fmt::format(R"(<div class="{}" style="left:{};bottom:{};{}"{}>{}</div>)", kind, m_x.placeOf(position.x),
                        m_y.placeOf(position.y), paint(meaning, m_style), tooltip(tip), number);
        if (!label.empty())
            m_key += fmt::format(R"(<li{}><b class="{}" style="{}">{}</b>{}</li>)", tooltip(tip), kind,
                                 paint(meaning, m_style), number, escaped(label));
    }

    void addMarkers(const std::vector<Marker>& markers, bool areUpright)
    {
        for (bool isDotted = false; const auto& [value, label] : markers) {
            const auto* pattern = std::exchange(isDotted, !isDotted) ? " dotted" : "";
            m_shapes += fmt::format(R"(<i class="{} marker{}" style="--at:{}"></i>)", areUpright ? "upright" : "level",
                                    pattern, (areUpright ? m_x : m_y).placeOf(value));
            m_key += fmt::format(R"(<li><i class="stroke{}"></i>{}</li>)", pattern, escaped(label));
        }
    }

    std::string markup(const std::string& xTitle, const std::string& yTitle) const
    {
        return fmt::format(R"(<div class="plot">{}<div class="y-ticks">{}</div><div class="area">{}{}</div>)"
                           R"(<div class="x-ticks">{}</div>{}</div>{})",
                           textElement("div", "y-title", yTitle), m_y.labels(), m_y.grid("level"), m_shapes,
                           m_x.labels(), textElement("div", "x-title", xTitle),
                           m_key.empty() ? "" : R"(<ul class="legend">)" + m_key + "</ul>");
    }

private:
    Axis m_x;
    Axis m_y;
    const PageStyle& m_style;
    std::string m_shapes;
    std::string m_key;
    int m_namedPoints = 0;
};

Interval rangeOf(const std::vector<Point>& points, double Point::*coordinate)
{
    if (points.empty())
        return {0, 1};
    const auto [lowest, highest] = std::ranges::minmax(points, {}, coordinate);
    return {lowest.*coordinate, highest.*coordinate};
}

/// With room at both ends. It does not go below zero unless a value does.
Axis axisAround(Interval range)
{
    const double margin = std::max(0.1 * range.length(), 0.01 * std::abs(range.end));
    return Axis::linear(range.start < 0 ? range.start - margin : std::max(0.0, range.start - margin),
                        range.end + margin);
}

template <typename Chart>
std::vector<Point> positionsIn(const Chart& chart)
{
    std::vector<Point> positions;
    positions.reserve(chart.points.size());
    for (const auto& point : chart.points)
        positions.push_back(point.position);
    return positions;
}

} // namespace

std::string chartMarkup(const LineChart& chart, const PageStyle& style)
{
    Plot plot(Axis::linear(0, rangeOf(chart.points, &Point::x).end + 1, 1),
              axisAround(rangeOf(chart.points, &Point::y)), style);
    plot.addLine(chart.points, chart.meaning);
    plot.addMarkers(chart.markers, false);
    return plot.markup(chart.xTitle, chart.yTitle);
}

std::string chartMarkup(const SeriesChart& chart, const PageStyle& style)
{
    std::vector<Point> all{{0, chart.lowest}, {1, chart.highest}};
    for (const auto& series : chart.series)
        all.insert(all.end(), series.points.begin(), series.points.end());
    const auto heights = rangeOf(all, &Point::y);
    Plot plot(Axis::linear(0, rangeOf(all, &Point::x).end),
              Axis::linear(heights.start, heights.end + 0.05 * heights.length()), style);
    for (const auto& series : chart.series)
        plot.addLine(series.points, series.meaning);
    return plot.markup(chart.xTitle, chart.yTitle);
}

std::string chartMarkup(const StripChart& chart, const PageStyle& style)
{
    const auto& columns = chart.columns;
    if (columns.empty())
        return {};
    // Frames are numbered from 1, and each is centred on its number.
    const auto edgeOf = [](std::size_t frame) { return static_cast<double>(frame) + 0.5; };
    Plot plot(Axis::linear(edgeOf(columns.front().frame), edgeOf(chart.end), 1), Axis::linear(0, stripTop(chart)),
              style);
    for (std::size_t index = 0; index < columns.size(); ++index) {
        const auto end = index + 1 < columns.size() ? columns[index + 1].frame : chart.end;
        plot.addColumn({edgeOf(columns[index].frame), edgeOf(end)}, columns[index].values, chart.meanings,
                       columns[index].tooltip);
    }
    plot.addMarkers({chart.budget}, false);
    const auto isCut = [top = stripTop(chart)](const StripChart::Column& column) { return columnHeight(column) > top; };
    const auto cut = static_cast<std::size_t>(std::ranges::count_if(columns, isCut));
    return plot.markup(cut == 0 ? "frame" : "frame; " + formatCounted(cut, "column") + " cut off at the top", "ms");
}

std::string chartMarkup(const Histogram& chart, const PageStyle& style)
{
    if (chart.bins.empty())
        return {};
    const auto edgeOf = [&](std::size_t bin) { return chart.start + chart.binWidth * static_cast<double>(bin); };
    Plot plot(Axis::linear(edgeOf(0), edgeOf(chart.bins.size())),
              Axis::linear(0, 1.05 * std::ranges::max(chart.bins), 1), style);
    for (std::size_t bin = 0; bin < chart.bins.size(); ++bin)
        plot.addColumn({edgeOf(bin), edgeOf(bin + 1)}, {chart.bins[bin]}, {chart.meaning},
                       fmt::format("{} {} near {} {}", formatNumber(chart.bins[bin]), chart.yTitle,
                                   formatBrief(edgeOf(bin) + chart.binWidth / 2), chart.xTitle));
    plot.addMarkers(chart.markers, true);
    return plot.markup(chart.xTitle, chart.yTitle);
}

std::string chartMarkup(const ScatterChart& chart, const PageStyle& style)
{
    const auto positions = positionsIn(chart);
    Plot plot(axisAround(rangeOf(positions, &Point::x)), axisAround(rangeOf(positions, &Point::y)), style);
    for (const auto& point : chart.points)
        plot.addPoint(point.position, point.meaning, point.label, point.tooltip);
    return plot.markup(chart.xTitle, chart.yTitle);
}

std::string chartMarkup(const Roofline& chart, const PageStyle& style)
{
    const double ridge = chart.peak / chart.bytesPerCycle;
    auto positions = positionsIn(chart);
    positions.insert(positions.end(), {{ridge / 4, chart.peak / 4}, {4 * ridge, chart.peak}});
    const auto across = rangeOf(positions, &Point::x);
    const auto up = rangeOf(positions, &Point::y);
    Plot plot(Axis::logarithmic(across.start, across.end), Axis::logarithmic(up.start, up.end), style);
    // The roof runs on beyond the axes, which cut it off.
    constexpr double far = 1e6;
    plot.addLine({{ridge / far, chart.peak / far}, {ridge, chart.peak}, {ridge * far, chart.peak}}, Meaning::Whole);
    for (const auto& point : chart.points)
        plot.addPoint(point.position, point.label.empty() ? Meaning::Npu : Meaning::Whole, point.label, point.tooltip,
                      point.hollow);
    return plot.markup("MACs per DDR byte",
                       "MACs per cycle; the line is the limit of the DDR, and then of " + formatNumber(chart.peak)
                           + " MACs");
}

} // namespace npuscope::html
