#include "core/figures/bar_limits.h"
#include "core/text/strings.h"
#include "core/writers/html/axis.h"
#include "core/writers/html/bodies.h"
#include "core/writers/html/markup.h"

#include <fmt/format.h>

#include <algorithm>

namespace npuscope::html {
namespace {

/// Names, bars and values have a column each, so no line can run through a name or a value.
class Bars {
public:
    Bars(const BarChart& chart, const PageStyle& style)
        : m_chart(chart)
        , m_style(style)
        , m_axis(Axis::linear(0, 1.03 * longest(chart)))
        , m_lines(m_axis.grid("upright"))
    {
        if (chart.marker)
            m_lines +=
                fmt::format(R"(<i class="upright marker" style="--at:{}"></i>)", m_axis.placeOf(chart.marker->value));
    }

    std::string markup() const
    {
        std::string rows;
        if (const auto& marker = m_chart.marker)
            rows += fmt::format(R"(<div class="marker-label"><span style="--at:{}">{}</span></div>)",
                                m_axis.placeOf(marker->value), escaped(marker->label));
        for (const auto& row : m_chart.rows)
            rows += m_chart.sideBySide ? pairedRow(row) : stackedRow(row);
        return fmt::format(R"(<div class="bars{}">{}<div class="x-ticks">{}</div>{}</div>)",
                           m_chart.rows.size() <= 3 && !m_chart.sideBySide ? " few" : "", rows, m_axis.labels(),
                           textElement("div", "x-title", m_chart.axisTitle));
    }

private:
    static double longest(const BarChart& chart)
    {
        double length = chart.marker ? chart.marker->value : 0;
        for (const auto& row : chart.rows)
            length = std::max(length, row.offset + barLength(row, chart.sideBySide));
        return length;
    }

    static std::string name(const std::string& label)
    {
        const auto end = std::min(label.find('\n'), label.size());
        return escaped(label.substr(0, end)) + " " + textElement("small", "", trimmed(label.substr(end)));
    }

    std::string bar(const BarSegment& segment, double start, const std::string& label) const
    {
        return fmt::format(R"(<div class="bar{}" style="left:{};width:{};{}"{}>{}</div>)",
                           segment.hatched ? " hatched" : "", m_axis.placeOf(start), m_axis.placeOf(segment.value),
                           paint(segment.meaning, m_style), tooltip(segment.tooltip), textElement("span", "", label));
    }

    std::string line(std::string_view kind, const std::string& label, const std::string& bars,
                     const std::string& value) const
    {
        return fmt::format(R"(<div class="bar-row {}"><div class="name">{}</div><div class="track">{}{}</div>)"
                           R"(<div class="value">{}</div></div>)",
                           kind, name(label), m_lines, bars, escaped(value));
    }

    std::string stackedRow(const BarRow& row) const
    {
        if (row.segments.empty())
            return fmt::format(R"(<div class="bar-row"><div class="name">{}</div><div class="words">{}</div></div>)",
                               name(row.label), escaped(row.endLabel));
        std::string bars;
        double start = row.offset;
        for (const auto& segment : row.segments) {
            bars += bar(segment, start, segment.label);
            start += segment.value;
        }
        return line(row.isTotal ? "total" : "", row.label, bars, row.endLabel);
    }

    std::string pairedRow(const BarRow& row) const
    {
        if (row.segments.empty())
            return stackedRow(row);
        std::string lines;
        for (const auto& segment : row.segments) {
            const bool isFirst = lines.empty();
            lines += line(isFirst ? "paired first" : "paired", isFirst ? row.label : "", bar(segment, row.offset, ""),
                          joined({segment.label, isFirst ? row.endLabel : ""}, " · "));
        }
        return lines;
    }

    const BarChart& m_chart;
    const PageStyle& m_style;
    Axis m_axis;
    /// The grid and the marker, which every row repeats.
    std::string m_lines;
};

} // namespace

std::string chartMarkup(const BarChart& chart, const PageStyle& style)
{
    return Bars(chart, style).markup();
}

} // namespace npuscope::html
