#include "core/text/numbers.h"
#include "core/writers/office/bodies.h"
#include "core/writers/office/native_chart.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace npuscope::office {
namespace {

constexpr Font columnMarkerFont{12, true};

/// Round values below the columns. A native axis would name the columns, and in LibreOffice all of them.
void addColumnTicks(Page& page, const NativeChart& chart)
{
    const auto& scale = chart.x;
    const double first = std::ceil(scale.minimum / scale.step);
    for (int tick = 0; tick < 20 && (first + tick) * scale.step <= scale.maximum; ++tick) {
        const double value = (first + tick) * scale.step;
        const auto label = formatNumber(value, scale.decimals());
        const double width = widthOf(label, axisFont) + 4;
        page.line({chart.xOf(value), chart.plot.bottom(), 0, 4}, outlineXml(Role::Muted, 0.75));
        page.text({chart.xOf(value) - width / 2, chart.plot.bottom() + 5, width, axisFont.lineHeight()},
                  {label, axisFont, Role::Muted, Align::Centre});
    }
    page.text({chart.plot.x, chart.plot.bottom() + 24, chart.plot.width, axisFont.lineHeight()},
              {fitted(scale.title, axisFont, chart.plot.width), axisFont, Role::Muted, Align::Centre});
}

/// From the left edge of the first column to the right edge of the last.
Scale columnScale(double left, double right, const std::string& title, double leastStep)
{
    auto scale = scaleFor(left, right, 8, title, leastStep);
    scale.minimum = left;
    return scale;
}

} // namespace

Pages pagesOf(Page page, const Box& room, const Histogram& chart, const Legend& legend)
{
    if (chart.bins.empty())
        return {};
    NativeChart native{.kind = NativeChart::Kind::Columns,
                       .frame = room,
                       .x = columnScale(chart.start,
                                        chart.start + chart.binWidth * static_cast<double>(chart.bins.size()),
                                        chart.xTitle, 0),
                       .y = scaleFor(0, 1.05 * std::ranges::max(chart.bins), room.height / 70, chart.yTitle, 1),
                       .gap = 8,
                       .series = {{.name = seriesName(legend, chart.meaning, chart.yTitle),
                                   .values = chart.bins,
                                   .look = page.fillOf(chart.meaning)}}};
    native.plot = plotArea(room, native.y).inset(0, 10, 0, 0);
    const int decimals = scaleFor(0, chart.binWidth, 8).decimals();
    for (std::size_t bin = 0; bin < chart.bins.size(); ++bin)
        native.categories.push_back(
            formatNumber(chart.start + chart.binWidth * (static_cast<double>(bin) + 0.5), decimals));
    addChart(page, native);
    addColumnTicks(page, native);

    // The markers ascend. A label moves right of the one before, and leaves room for those to come.
    const auto labelOf = [&](const Marker& marker) {
        return fitted(marker.label, columnMarkerFont, room.width / static_cast<double>(chart.markers.size()) - 6);
    };
    const auto roomFor = [&](const Marker& marker) { return widthOf(labelOf(marker), columnMarkerFont) + 6; };
    double toCome = 0;
    for (const auto& marker : chart.markers)
        toCome += roomFor(marker);
    double leftmostFree = room.x;
    for (const auto& marker : chart.markers) {
        const double width = roomFor(marker);
        const double x = native.xOf(marker.value);
        const double left = std::min(std::max(x - width / 2, leftmostFree), room.right() - toCome);
        toCome -= width;
        if (x < native.plot.x - 1 || x > native.plot.right() + 1)
            continue;
        page.markerLine({x, native.plot.y - 3, 0, native.plot.height + 3});
        page.text({left, room.y, width, columnMarkerFont.lineHeight()},
                  {labelOf(marker), columnMarkerFont, Role::Text, Align::Centre});
        leftmostFree = left + width;
    }
    return {page};
}

Pages pagesOf(Page page, const Box& room, const StripChart& chart, const Legend& legend)
{
    if (chart.columns.empty() || chart.meanings.empty())
        return {};
    const auto& style = page.style();
    // Frames are numbered from 1, and each is centred on its number.
    const auto edgeOf = [](std::size_t frame) { return static_cast<double>(frame) + 0.5; };
    NativeChart native{.kind = NativeChart::Kind::Columns,
                       .frame = room,
                       .x = columnScale(edgeOf(chart.columns.front().frame), edgeOf(chart.end), "frame", 1),
                       .gap = chart.columns.size() > 150 ? 0 : 15};
    for (const auto meaning : chart.meanings)
        native.series.push_back({.name = seriesName(legend, meaning, "ms"), .look = page.fillOf(meaning)});
    std::vector<double> heights;
    for (const auto& column : chart.columns) {
        for (std::size_t part = 0; part < chart.meanings.size(); ++part) {
            auto& series = native.series[part];
            if (column.isDimmed)
                series.fills[heights.size()] =
                    solidFill(blend(style.background, style.colourOf(chart.meanings[part]), 0.25));
            series.values.push_back(part < column.values.size() ? column.values[part] : NAN);
        }
        native.categories.push_back(std::to_string(column.frame + 1));
        heights.push_back(std::accumulate(column.values.begin(), column.values.end(), 0.0));
    }
    // One stall of a second would flatten all other frames, so the axis ends at a few times the usual height.
    auto sorted = heights;
    std::ranges::sort(sorted);
    native.y =
        scaleFor(0, 1.1 * std::max(1.15 * chart.budget.value, std::min(sorted.back(), 4 * sorted[sorted.size() / 2])),
                 room.height / 70, "ms");
    const double labelWidth = std::min(widthOf(chart.budget.label, columnMarkerFont) + 4, 120.0);
    native.plot = plotArea(room, native.y).inset(0, 0, std::max(0.0, labelWidth - 16), 0);
    addChart(page, native);
    addColumnTicks(page, native);

    const auto& plot = native.plot;
    const double pitch = plot.width / static_cast<double>(heights.size());
    for (std::size_t index = 0; index < heights.size(); ++index) {
        if (heights[index] > native.y.maximum)
            page.add({.box = {plot.x + pitch * (static_cast<double>(index) + 0.5) - 4, plot.y - 8, 8, 7},
                      .fill = solidFill(Role::Warning),
                      .outline = "triangle",
                      .description = "Off the scale: " + formatBrief(heights[index]) + " ms"});
    }
    if (chart.budget.value > 0) {
        const double level = native.yOf(chart.budget.value);
        page.markerLine({plot.x, level, plot.width, 0});
        page.text({plot.right() + 6, level - 22, labelWidth, 44},
                  {fitted(chart.budget.label, columnMarkerFont, labelWidth, 3), columnMarkerFont});
    }
    return {page};
}

} // namespace npuscope::office
