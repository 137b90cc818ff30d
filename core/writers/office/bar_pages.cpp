#include "core/text/strings.h"
#include "core/writers/office/bodies.h"
#include "core/writers/office/native_chart.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace npuscope::office {
namespace {

/// Between a bar and its label, as Office leaves it.
constexpr double labelGap = 8;
/// Fifteen, and one for the rest or the total.
constexpr double mostBarRows = 16;
/// Of the plot's width, so that the bars keep some.
constexpr double widestLabelShare = 0.6;

std::string barName(const BarRow& row)
{
    const auto parts = split(row.label, '\n');
    return joined({parts.begin(), parts.end()}, " · ");
}

double stackEnd(const BarRow& row)
{
    double end = row.offset;
    for (const auto& segment : row.segments)
        end += std::max(0.0, segment.value);
    return end;
}

/// Side by side, the row's own label follows that of its last bar.
std::string labelBeside(const BarRow& row, const BarSegment& segment)
{
    return joined({segment.label, &segment == &row.segments.back() ? row.endLabel : ""}, " · ");
}

/// How many lines the longest label after a bar takes.
int labelLinesOf(const BarChart& chart, double roomWidth)
{
    double nameWidth = 0;
    for (const auto& row : chart.rows)
        nameWidth = std::clamp(widthOf(barName(row), axisFont), nameWidth, 0.42 * roomWidth);
    const double width = widestLabelShare * (roomWidth - nameWidth - 36);
    int lines = 1;
    for (const auto& row : chart.rows) {
        const bool isBeside = chart.sideBySide && !row.segments.empty();
        const auto label = isBeside ? labelBeside(row, row.segments.back()) : row.endLabel;
        lines = std::clamp(lineCount(label, {axisFont.size, row.isTotal}, width), lines, 3);
    }
    return lines;
}

/// Far enough for every bar and for the label after it.
Scale barScale(const BarChart& chart, const Font& font, double width)
{
    double lowest = 0;
    double highest = chart.marker ? 1.08 * chart.marker->value : 0;
    std::vector<std::pair<double, double>> labelled;
    const auto shareFor = [&](const std::string& label) {
        return std::min(widestLabelShare, (widthOf(label, font) + 2 * labelGap) / width);
    };
    double shareBelowZero = 0;
    for (const auto& row : chart.rows) {
        double start = std::min(0.0, row.offset);
        for (const auto& segment : row.segments) {
            start = (chart.sideBySide ? 0 : start) + std::min(0.0, segment.value);
            lowest = std::min(lowest, start);
            if (chart.sideBySide && segment.value < 0)
                shareBelowZero = std::max(shareBelowZero, shareFor(labelBeside(row, segment)));
            else if (chart.sideBySide)
                labelled.emplace_back(segment.value, shareFor(labelBeside(row, segment)));
        }
        if (!chart.sideBySide)
            labelled.emplace_back(stackEnd(row), shareFor(row.endLabel));
    }
    const double ticks = width / 110;
    const auto reach = [&](double from) {
        double end = highest;
        for (const auto& [value, share] : labelled)
            end = std::max(end, from + (value - from) / (1 - share));
        return end;
    };
    lowest -= (reach(lowest) - lowest) * shareBelowZero / (1 - shareBelowZero);
    auto scale = scaleFor(lowest, reach(lowest), ticks, chart.axisTitle);
    scale.maximum = std::max(scale.maximum, reach(scale.minimum));
    return scale;
}

/// One page's rows, on a plot area and a scale that all pages share.
class BarPage {
public:
    BarPage(Page page, NativeChart chart, std::span<const BarRow> rows, const Legend& legend)
        : m_page(std::move(page))
        , m_chart(std::move(chart))
        , m_rows(rows)
        , m_legend(legend)
        , m_band(m_chart.plot.height / static_cast<double>(rows.size()))
        , m_labelHeight(m_band)
    {
    }

    Page finished(const std::optional<Marker>& marker)
    {
        if (m_chart.kind == NativeChart::Kind::StackedBars)
            stack();
        else
            setSideBySide();
        for (const auto& row : m_rows) {
            m_chart.categories.push_back(
                fitted(barName(row), m_chart.categoryFont, m_chart.plot.x - m_chart.frame.x - 20));
            m_chart.series.back().names.push_back(barName(row));
        }
        if (m_chart.series.back().names == m_chart.categories)
            m_chart.series.back().names.clear();
        addChart(m_page, m_chart);
        for (const auto& label : m_looseLabels)
            m_page.add(label);
        if (marker)
            addMarker(*marker);
        return m_page;
    }

private:
    Font fontOf(const BarRow& row) const { return {m_chart.categoryFont.size, row.isTotal}; }
    double centreOf(std::size_t row) const { return m_chart.plot.y + m_band * (static_cast<double>(row) + 0.5); }

    DataSeries& addSeries(std::string name, std::string fill)
    {
        return m_chart.series.emplace_back(DataSeries{
            .name = std::move(name), .values = std::vector<double>(m_rows.size(), NAN), .look = std::move(fill)});
    }

    void addSeries(const BarSegment& first)
    {
        addSeries(seriesName(m_legend, first.meaning, m_chart.x.title), m_page.fillOf(first.meaning, first.hatched));
        m_meanings.resize(m_chart.series.size(), first.meaning);
    }

    void place(DataSeries& series, std::size_t row, const BarSegment& segment) const
    {
        series.values[row] = segment.value;
        if (auto fill = m_page.fillOf(segment.meaning, segment.hatched); fill != series.look)
            series.fills[row] = std::move(fill);
    }

    /// The text of a native label. Such a label cannot wrap, so a long one becomes a shape instead.
    std::optional<Text> textAfter(const BarRow& row, const std::string& label, double value, double y,
                                  bool isNative = true)
    {
        auto font = fontOf(row);
        const double x = m_chart.xOf(value);
        const double room = (value < 0 ? x - m_chart.plot.x : m_chart.frame.right() - x) - labelGap;
        const bool wraps = widthOf(label, font) > room;
        if (wraps)
            font.size = axisFont.size;
        const int mostLines = std::max(1, static_cast<int>(m_labelHeight / font.lineHeight()));
        const Text text{fitted(label, font, room, mostLines), font, row.segments.empty() ? Role::Muted : Role::Text};
        const double width = std::min(widthOf(text.words, font), room) + labelGap;
        const double height = lineCount(text.words, font, room) * font.lineHeight();
        m_labels.push_back({value < 0 ? x - width : x, y - height / 2, width, height});
        if (!wraps && isNative)
            return text;
        m_looseLabels.push_back({.box = m_labels.back().inset(1, 0, 0, 0),
                                 .fill = solidFill(Role::Background),
                                 .paragraphs = {text},
                                 .padding = labelGap / 2 - 1});
        return std::nullopt;
    }

    void labelInside(DataSeries& series, std::size_t row, const BarSegment& segment, double start)
    {
        const Font font{std::max(12.0, m_chart.categoryFont.size - 1)};
        const double width = widthOf(segment.label, font) + labelGap;
        if (segment.label.empty() || width > m_chart.xOf(std::abs(segment.value)) - m_chart.xOf(0)
            || m_band * 100 / (100 + m_chart.gap) < font.lineHeight())
            return;
        const auto colour = m_page.style().colourOf(segment.meaning);
        series.labels[row] = {{segment.label, font, legibleOn(colour)}, "ctr", solidFill(colour)};
        m_labels.push_back({m_chart.xOf(start + segment.value / 2) - width / 2, centreOf(row) - font.lineHeight() / 2,
                            width, font.lineHeight()});
    }

    /// A segment joins the first series of its meaning that keeps the row's order, so a series has one colour.
    void stack()
    {
        if (std::ranges::any_of(m_rows, [](const BarRow& row) { return row.offset != 0; }))
            std::ranges::transform(m_rows, addSeries("Start", noFill).values.begin(), &BarRow::offset);
        const auto first = m_chart.series.size();
        for (std::size_t row = 0; row < m_rows.size(); ++row) {
            auto next = first;
            double start = m_rows[row].offset;
            for (const auto& segment : m_rows[row].segments) {
                while (next < m_meanings.size() && m_meanings[next] != segment.meaning)
                    ++next;
                if (next == m_chart.series.size())
                    addSeries(segment);
                place(m_chart.series[next], row, segment);
                labelInside(m_chart.series[next++], row, segment, start);
                start += segment.value;
            }
        }
        // A stacked bar cannot be labelled outside, so a last bar without length carries the label.
        auto& ends = addSeries("Label position", noFill);
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            const auto& row = m_rows[index];
            if (row.endLabel.empty())
                continue;
            ends.values[index] = 0;
            if (const auto text = textAfter(row, row.endLabel, std::max(0.0, stackEnd(row)), centreOf(index)))
                ends.labels[index] = {*text, "inBase", solidFill(Role::Background)};
        }
    }

    void setSideBySide()
    {
        for (const auto& row : m_rows) {
            while (m_chart.series.size() < row.segments.size())
                addSeries(row.segments[m_chart.series.size()]);
        }
        if (m_chart.series.empty())
            addSeries(BarSegment{});
        const auto count = static_cast<double>(m_chart.series.size());
        const double thickness = m_band / (count + m_chart.gap / 100.0);
        m_labelHeight = count > 1 ? thickness : m_band;
        for (std::size_t index = 0; index < m_rows.size(); ++index) {
            const auto& row = m_rows[index];
            double y = centreOf(index) - thickness * (count - 1) / 2;
            auto series = m_chart.series.begin();
            for (const auto& segment : row.segments) {
                place(*series, index, segment);
                const auto label = labelBeside(row, segment);
                if (const auto text = label.empty() ? std::nullopt : textAfter(row, label, segment.value, y))
                    series->labels[index] = {*text, "outEnd", solidFill(Role::Background)};
                y += thickness;
                ++series;
            }
            // A native label would need a value, and there is none.
            if (row.segments.empty() && !row.endLabel.empty())
                textAfter(row, row.endLabel, 0, centreOf(index), false);
        }
    }

    /// The line stops short of each label that it would cross.
    void addMarker(const Marker& marker)
    {
        const double x = m_chart.xOf(marker.value);
        double top = m_chart.plot.y - 4;
        std::ranges::sort(m_labels, {}, &Box::y);
        m_labels.push_back({x - 1, m_chart.plot.bottom(), 2, 0});
        constexpr double clearance = 4;
        for (const auto& label : m_labels) {
            if (x < label.x || x > label.right() + clearance)
                continue;
            if (label.y - clearance > top + clearance)
                m_page.markerLine({x, top, 0, label.y - clearance - top});
            top = label.bottom() + clearance;
        }
        constexpr Font font{13, true};
        const auto& frame = m_chart.frame;
        const auto words = fitted(marker.label, font, frame.width - 4);
        const double width = widthOf(words, font) + 4;
        m_page.text({std::clamp(x - width / 2, frame.x, frame.right() - width), frame.y, width, font.lineHeight()},
                    {words, font, Role::Text, Align::Centre});
    }

    Page m_page;
    NativeChart m_chart;
    std::span<const BarRow> m_rows;
    const Legend& m_legend;
    double m_band;
    double m_labelHeight;
    std::vector<Shape> m_looseLabels;
    /// The meaning of each series added so far.
    std::vector<Meaning> m_meanings;
    std::vector<Box> m_labels;
};

} // namespace

Pages pagesOf(const Page& page, const Box& room, const BarChart& chart, const Legend& legend)
{
    double bars = 1;
    for (const auto& row : chart.rows)
        bars = std::max(bars, chart.sideBySide ? static_cast<double>(row.segments.size()) : 1);
    const double above = chart.marker ? 22 : 2;
    const double height = room.height - above - axisHeight;
    // The least height of a row's band, in lines of text.
    const double lines =
        (chart.sideBySide ? bars : 1) * labelLinesOf(chart, room.width) + (chart.sideBySide ? 0.5 : 0.1);
    const auto perPage =
        rowsPerPage(chart.rows.size(), height, std::max(lines * axisFont.lineHeight(), height / (mostBarRows + 0.5)));
    const double band = std::min(height / static_cast<double>(perPage), chart.sideBySide ? 170.0 : 140.0);

    Font font{std::clamp(std::floor(band / lines / 1.5), 12.0, 16.0)};
    const auto widestName = [&] {
        double widest = 0;
        for (const auto& row : chart.rows)
            widest = std::max(widest, widthOf(barName(row), font));
        return widest;
    };
    while (font.size > 12 && widestName() > 0.36 * room.width)
        --font.size;
    NativeChart native{.kind = chart.sideBySide ? NativeChart::Kind::SideBySideBars : NativeChart::Kind::StackedBars,
                       .frame = room,
                       .plot = room.inset(std::min(widestName(), 0.42 * room.width) + 20, above, 16, axisHeight),
                       .categoryFont = font,
                       .gap = 50};
    native.x = barScale(chart, {font.size, true}, native.plot.width);

    Pages pages;
    for (std::size_t first = 0; first < chart.rows.size(); first += perPage) {
        const auto rows = std::span(chart.rows).subspan(first, std::min(perPage, chart.rows.size() - first));
        native.plot.height = band * static_cast<double>(rows.size());
        native.frame.height = above + native.plot.height + axisHeight;
        native.frame.y = room.y + (height - band * static_cast<double>(perPage)) / 2;
        native.plot.y = native.frame.y + above;
        pages.push_back(BarPage(page, native, rows, legend).finished(chart.marker));
    }
    return pages;
}

} // namespace npuscope::office
