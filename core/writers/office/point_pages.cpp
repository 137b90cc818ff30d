#include "core/writers/office/bodies.h"
#include "core/writers/office/native_chart.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope::office {
namespace {

struct Extent {
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;

    void include(double value)
    {
        if (!std::isfinite(value))
            return;
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    }

    /// With a margin, which does not reach below zero unless the values do.
    Scale scale(double share, double ticks, const std::string& title) const
    {
        const double margin = share * (highest > lowest ? highest - lowest : std::abs(highest));
        return scaleFor(lowest < 0 ? lowest - margin : std::max(0.0, lowest - margin), highest + margin, ticks, title);
    }
};

DataSeries lineThrough(const std::vector<Point>& points, std::string name, std::uint32_t colour)
{
    DataSeries series{.name = std::move(name), .look = outlineXml(colour, 1.75), .dotFill = solidFill(colour)};
    for (const auto& point : points) {
        series.xValues.push_back(point.x);
        series.values.push_back(point.y);
    }
    return series;
}

constexpr double dotRadius = 6;

/// On the first side of its dot where it touches nothing in `taken`, shortened if need be.
std::optional<DataLabel> freeLabel(const std::string& label, Point dot, const Box& plot, std::vector<Box>& taken)
{
    constexpr double away = dotRadius + 1;
    const double height = axisFont.lineHeight() + 2;
    for (const double widest : {260, 160, 90}) {
        const auto words = fitted(label, axisFont, widest);
        const double width = widthOf(words, axisFont) + 8;
        const std::array<std::pair<const char*, Box>, 4> sides{
            {{"r", {dot.x + away, dot.y - height / 2, width, height}},
             {"l", {dot.x - away - width, dot.y - height / 2, width, height}},
             {"t", {dot.x - width / 2, dot.y - away - height, width, height}},
             {"b", {dot.x - width / 2, dot.y + away, width, height}}}};
        for (const auto& side : sides) {
            const auto& box = side.second;
            const bool isInside =
                box.x >= plot.x && box.right() <= plot.right() && box.y >= plot.y - 8 && box.bottom() <= plot.bottom();
            if (isInside && std::ranges::none_of(taken, [&](const Box& other) { return box.overlaps(other); })) {
                taken.push_back(box);
                return DataLabel{{words, axisFont}, side.first, solidFill(Role::Background)};
            }
        }
    }
    return std::nullopt;
}

} // namespace

Pages pagesOf(Page page, const Box& room, const LineChart& chart, const Legend& legend)
{
    if (chart.points.empty())
        return {};
    constexpr Font font{12, true};
    Extent y;
    double labelWidth = 0;
    for (const auto& point : chart.points)
        y.include(point.y);
    for (const auto& marker : chart.markers) {
        y.include(marker.value);
        labelWidth = std::clamp(widthOf(marker.label, font), labelWidth, room.width / 3);
    }
    NativeChart native{.frame = room,
                       .x = scaleFor(0, chart.points.back().x + 1, 8, chart.xTitle, 1),
                       .y = y.scale(0.08, room.height / 70, chart.yTitle),
                       .series = {lineThrough(chart.points, seriesName(legend, chart.meaning, chart.yTitle),
                                              page.style().colourOf(chart.meaning))}};
    native.plot = plotArea(room, native.y).inset(0, 0, std::max(0.0, labelWidth - 16), 0);
    native.series[0].dotSize = chart.points.size() <= 60 ? 6 : 0;
    addChart(page, native);

    // The markers ascend; a label that would touch the one before moves up.
    const auto& plot = native.plot;
    double lowestFree = plot.bottom();
    for (const auto& marker : chart.markers) {
        const double level = native.yOf(marker.value);
        page.markerLine({plot.x, level, plot.width, 0});
        lowestFree = std::min(level + font.lineHeight() / 2, lowestFree) - font.lineHeight();
        page.text({plot.right() + 4, lowestFree, labelWidth + 4, font.lineHeight()},
                  {fitted(marker.label, font, labelWidth), font});
    }
    return {page};
}

Pages pagesOf(Page page, const Box& room, const SeriesChart& chart, const Legend& legend)
{
    NativeChart native{.frame = room};
    Extent x{0, 0};
    Extent y{chart.lowest, chart.highest};
    for (const auto& series : chart.series) {
        for (const auto& point : series.points) {
            x.include(point.x);
            y.include(point.y);
        }
        if (series.points.empty())
            continue;
        native.series.push_back(lineThrough(series.points, seriesName(legend, series.meaning, chart.yTitle),
                                            page.style().colourOf(series.meaning)));
        native.series.back().dotSize = series.points.size() == 1 ? 6 : 0;
    }
    if (native.series.empty())
        return {};
    native.x = x.scale(0, 8, chart.xTitle);
    native.y = scaleFor(y.lowest, y.highest + 0.05 * (y.highest - y.lowest), room.height / 70, chart.yTitle);
    native.plot = plotArea(room, native.y);
    addChart(page, native);
    return {page};
}

Pages pagesOf(Page page, const Box& room, const ScatterChart& chart, const Legend& legend)
{
    if (chart.points.empty())
        return {};
    Extent x;
    Extent y;
    for (const auto& point : chart.points) {
        x.include(point.position.x);
        y.include(point.position.y);
    }
    NativeChart native{
        .frame = room, .x = x.scale(0.12, 8, chart.xTitle), .y = y.scale(0.12, room.height / 70, chart.yTitle)};
    native.plot = plotArea(room, native.y);
    const auto dotOf = [&](const ScatterPoint& point) {
        return Point{native.xOf(point.position.x), native.yOf(point.position.y)};
    };
    std::vector<Box> taken;
    taken.reserve(2 * chart.points.size());
    for (const auto& point : chart.points)
        taken.push_back({dotOf(point).x - dotRadius, dotOf(point).y - dotRadius, 2 * dotRadius, 2 * dotRadius});

    std::map<Meaning, DataSeries> byMeaning;
    for (const auto& point : chart.points) {
        auto& series = byMeaning[point.meaning];
        if (const auto label =
                point.label.empty() ? std::nullopt : freeLabel(point.label, dotOf(point), native.plot, taken))
            series.labels[series.values.size()] = *label;
        series.xValues.push_back(point.position.x);
        series.values.push_back(point.position.y);
        series.names.push_back(point.label);
    }
    for (auto& [meaning, series] : byMeaning) {
        series.name = seriesName(legend, meaning, chart.yTitle);
        series.look = noOutline;
        series.dotSize = 11;
        series.dotFill = page.fillOf(meaning);
        native.series.push_back(std::move(series));
    }
    addChart(page, native);
    return {page};
}

} // namespace npuscope::office
