#include "core/text/numbers.h"
#include "core/writers/office/bodies.h"
#include "core/writers/office/scale.h"

#include <algorithm>
#include <cmath>

namespace npuscope::office {
namespace {

constexpr std::size_t mostFlameShapes = 400;
constexpr Font flameFont{12};

/// One span, or several thin ones under the item of the longest.
struct MergedSpan {
    FlameSpan span;
    std::size_t count = 1;
    double longest = 0;
};

std::vector<MergedSpan> mergedRow(const std::vector<FlameSpan>& row, double thinnest)
{
    std::vector<MergedSpan> blocks;
    for (const auto& span : row) {
        const double length = span.end - span.start;
        auto* last = blocks.empty() ? nullptr : &blocks.back();
        if (!last || length >= thinnest || last->longest >= thinnest || span.start - last->span.start >= 2 * thinnest) {
            blocks.push_back({span, 1, length});
            continue;
        }
        last->span.end = span.end;
        ++last->count;
        if (length > last->longest) {
            last->longest = length;
            last->span.item = span.item;
        }
    }
    return blocks;
}

/// Merges ever wider spans until few enough shapes are left.
std::vector<std::vector<MergedSpan>> mergedRows(const FlameChart& chart, std::size_t depths, double width)
{
    for (double thinnest = 2;;) {
        std::vector<std::vector<MergedSpan>> rows;
        std::size_t count = 0;
        for (std::size_t depth = 0; depth < depths && count <= mostFlameShapes; ++depth)
            count += rows.emplace_back(mergedRow(chart.rows[depth], thinnest / width * chart.extent())).size();
        if (count <= mostFlameShapes || thinnest > width)
            return rows;
        thinnest *= 1.5;
    }
}

/// Every row gets one line. Of the height left, the first crowded row gets three parts and each later one gets one.
std::vector<double> flameRowHeights(const FlameChart& chart, std::size_t depths, double room)
{
    constexpr std::size_t fewSpans = 12;
    std::vector<double> heights;
    double parts = 0;
    for (std::size_t depth = 0; depth < depths; ++depth) {
        const double partsIfCrowded = parts == 0 ? 3 : 1;
        parts += heights.emplace_back(chart.rows[depth].size() > fewSpans && !chart.hasEvenRows ? partsIfCrowded : 0);
    }
    const double line = std::min(parts > 0 ? 36.0 : 70.0, room / static_cast<double>(depths));
    const double part = std::min((room - line * static_cast<double>(depths)) / std::max(parts, 1.0), 70.0);
    for (auto& height : heights)
        height = line + height * part;
    return heights;
}

void addRuler(Page& page, const Box& box, const FlameChart& chart)
{
    const auto scale = scaleFor(0, chart.extent(), box.width / 120);
    for (int tick = 0; tick * scale.step <= scale.maximum; ++tick) {
        const double x = box.x + box.width * scale.shareOf(tick * scale.step);
        page.line({x, box.y, 0, box.height}, outlineXml(Role::Line, 0.75));
        const auto label = formatNumber(tick * scale.step, scale.decimals()) + " " + chart.unit;
        if (const double width = widthOf(label, flameFont) + 4; x + 4 + width <= box.right())
            page.text({x + 4, box.y, width, flameFont.lineHeight()}, {label, flameFont, Role::Muted});
    }
}

void labelSpan(Shape& shape, const std::string& name, const std::string& time, std::uint32_t ink)
{
    const auto& box = shape.box;
    const double line = flameFont.lineHeight();
    const double width = box.width - 8;
    if (box.height >= 60 && box.height > box.width && box.width >= line && width < widthOf(name, flameFont)) {
        shape.isUpright = true;
        shape.paragraphs = {{fitted(name, flameFont, box.height - 8), flameFont, ink, Align::Centre}};
        return;
    }
    if (box.height < line || width < std::min(48.0, widthOf(name, flameFont)))
        return;
    shape.padding = 4;
    const bool hasTwoLines = box.height >= 2.2 * line && widthOf(time, flameFont) <= width;
    const auto both = name + " · " + time;
    shape.paragraphs = {
        {!hasTwoLines && widthOf(both, flameFont) <= width ? both : fitted(name, flameFont, width), flameFont, ink}};
    if (hasTwoLines)
        shape.paragraphs.push_back({time, flameFont, ink});
}

void addSpan(Page& page, const Box& row, const FlameChart& chart, const MergedSpan& block)
{
    const auto& span = block.span;
    const auto& item = chart.items.at(span.item);
    const auto colour = page.style().colourOf(item.meaning);
    const double scale = row.width / chart.extent();
    const double width = (span.end - span.start) * scale;
    const auto time = formatBrief(span.end - span.start) + " " + chart.unit;
    Shape shape{.box = {row.x + span.start * scale, row.y,
                        std::max(0.5, width - (width < 2 || block.count > 1 ? 0 : 0.75)), row.height - 1}};
    if (block.count > 1) {
        shape.fill = solidFill(blend(page.style().background, colour, 0.7));
        shape.description = formatCounted(block.count, "short part") + ", " + time;
    } else {
        labelSpan(shape, item.label, time, legibleOn(colour));
        // Faint stripes, since text lies on them.
        shape.fill =
            item.hatched ? hatchedFill(colour, blend(colour, page.style().background, 0.16)) : solidFill(colour);
        shape.description = item.label + ", " + time;
    }
    page.add(shape);
}

} // namespace

Pages pagesOf(Page page, const Box& room, const FlameChart& chart)
{
    if (!std::isnormal(chart.extent()) || chart.extent() < 0)
        return {};
    constexpr double rulerHeight = 20;
    constexpr double thinnestRow = 3;
    auto rest = room.inset(0, rulerHeight, 0, 0);
    const auto depths = std::min(chart.rows.size(), static_cast<std::size_t>(std::max(1.0, rest.height / thinnestRow)));
    const auto rows = mergedRows(chart, depths, room.width);
    std::vector<Box> boxes;
    for (const double height : flameRowHeights(chart, depths, rest.height))
        boxes.push_back(rest.takeTop(height));
    const auto whole = room.inset(0, 0, 0, rest.height);
    page.group(whole, "Flame chart", [&] {
        addRuler(page, whole, chart);
        for (std::size_t depth = 0; depth < rows.size(); ++depth) {
            for (const auto& block : rows[depth])
                addSpan(page, boxes[depth], chart, block);
        }
    });
    return {page};
}

} // namespace npuscope::office
