#include "core/writers/office/native_chart.h"

#include "core/text/numbers.h"
#include "core/writers/office/xlsx.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::office {
namespace {

using ChartKind = NativeChart::Kind;

/// The workbook behind a chart. Adding a column gives the reference to it, so the cache cannot differ from the cells.
class ChartData {
public:
    Table table;

    std::string addNumbers(const std::string& title, const std::vector<double>& values)
    {
        addColumn(title, values.size(), true);
        std::string points;
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (!std::isfinite(values[index]))
                continue;
            table.rows[index].cells.back().number = values[index];
            points += fmt::format(R"(<c:pt idx="{}"><c:v>{:.16g}</c:v></c:pt>)", index, values[index]);
        }
        return fmt::format("<c:numRef>{}<c:numCache><c:formatCode>General</c:formatCode>"
                           R"(<c:ptCount val="{}"/>{}</c:numCache></c:numRef>)",
                           range(2, values.size()), values.size(), points);
    }

    std::string addTexts(const std::string& title, const std::vector<std::string>& texts)
    {
        addColumn(title, texts.size(), false);
        for (std::size_t index = 0; index < texts.size(); ++index)
            table.rows[index].cells.back().text = texts[index];
        return textReference(2, texts);
    }

    /// A reference to the heading of the last column.
    std::string heading() const { return textReference(1, {table.columns.back().title}); }

private:
    void addColumn(const std::string& title, std::size_t rows, bool isNumeric)
    {
        table.columns.push_back({.title = title, .isNumeric = isNumeric});
        table.rows.resize(std::max(rows, table.rows.size()));
        for (auto& row : table.rows)
            row.cells.resize(table.columns.size());
    }

    std::string range(std::size_t firstRow, std::size_t count) const
    {
        std::string letters;
        for (auto rest = table.columns.size(); rest > 0; rest = (rest - 1) / 26)
            letters.insert(0, 1, static_cast<char>('A' + (rest - 1) % 26));
        return fmt::format("<c:f>Data!${}${}{}</c:f>", letters, firstRow,
                           count > 1 ? fmt::format(":${}${}", letters, firstRow + count - 1) : "");
    }

    std::string textReference(std::size_t firstRow, const std::vector<std::string>& texts) const
    {
        std::string points;
        for (std::size_t index = 0; index < texts.size(); ++index)
            points += fmt::format(R"(<c:pt idx="{}"><c:v>{}</c:v></c:pt>)", index, escaped(texts[index]));
        return fmt::format(R"(<c:strRef>{}<c:strCache><c:ptCount val="{}"/>{}</c:strCache></c:strRef>)",
                           range(firstRow, texts.size()), texts.size(), points);
    }
};

std::string chartFont(const Font& font, const Colour& colour, std::string_view bodyAttributes = {})
{
    return fmt::format(R"(<c:txPr><a:bodyPr {}/><a:lstStyle/><a:p><a:pPr>{}</a:pPr><a:endParaRPr lang="en-US"/></a:p>)"
                       "</c:txPr>",
                       bodyAttributes, fontXml("defRPr", font, colour));
}

std::string richText(const Text& text, std::string_view bodyAttributes)
{
    return fmt::format("<c:tx><c:rich><a:bodyPr {}/><a:lstStyle/>{}</c:rich></c:tx>", bodyAttributes,
                       paragraphXml(text));
}

std::string labelsXml(const DataSeries& series)
{
    const auto shown = [](bool isShown) {
        return fmt::format(R"(<c:showLegendKey val="0"/><c:showVal val="{:d}"/><c:showCatName val="0"/>)"
                           R"(<c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>)",
                           isShown);
    };
    constexpr auto oneLine = R"(wrap="none" lIns="38100" tIns="0" rIns="38100" bIns="0" anchor="ctr")";
    std::string xml;
    for (const auto& [index, label] : series.labels)
        xml += fmt::format(R"(<c:dLbl><c:idx val="{}"/>{}<c:spPr>{}{}</c:spPr>{}<c:dLblPos val="{}"/>{}</c:dLbl>)",
                           index, richText(label.text, oneLine), label.fill, noOutline,
                           chartFont(label.text.font, label.text.colour, oneLine), label.position, shown(true));
    return xml.empty() ? ""
                       : "<c:dLbls>" + xml + chartFont(axisFont, Role::Text, oneLine) + shown(false) + "</c:dLbls>";
}

std::string barLookXml(const DataSeries& series, bool isStacked)
{
    // A line in the background's colour parts neighbours of one colour, such as two models.
    const std::string outline = isStacked && series.look != noFill
        ? R"(<a:ln w="9525"><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:ln>)"
        : std::string(noOutline);
    constexpr auto sameWhenNegative = R"(<c:invertIfNegative val="0"/>)";
    auto xml = fmt::format("<c:spPr>{}{}</c:spPr>{}", series.look, outline, sameWhenNegative);
    for (const auto& [index, fill] : series.fills)
        xml += fmt::format(R"(<c:dPt><c:idx val="{}"/>{}<c:bubble3D val="0"/><c:spPr>{}{}</c:spPr></c:dPt>)", index,
                           sameWhenNegative, fill, outline);
    return xml;
}

std::string lineLookXml(const DataSeries& series)
{
    return fmt::format("<c:spPr>{}</c:spPr><c:marker>{}</c:marker>", series.look,
                       series.dotSize == 0
                           ? R"(<c:symbol val="none"/>)"
                           : fmt::format(R"(<c:symbol val="circle"/><c:size val="{}"/><c:spPr>{}{}</c:spPr>)",
                                         series.dotSize, series.dotFill, noOutline));
}

std::string allSeriesXml(const NativeChart& chart, ChartData& data)
{
    const bool isPoints = chart.kind == ChartKind::Points;
    const auto categories =
        isPoints ? "" : data.addTexts(chart.kind == ChartKind::Columns ? chart.x.title : "Name", chart.categories);
    std::string xml;
    int index = 0;
    for (const auto& series : chart.series) {
        const auto along = isPoints ? data.addNumbers(chart.x.title, series.xValues) : categories;
        const auto values = data.addNumbers(series.name, series.values);
        xml += fmt::format(
            R"(<c:ser><c:idx val="{0}"/><c:order val="{0}"/><c:tx>{1}</c:tx>{2}{3}{4}</c:ser>)", index++,
            data.heading(), isPoints ? lineLookXml(series) : barLookXml(series, chart.kind == ChartKind::StackedBars),
            labelsXml(series),
            isPoints ? fmt::format(R"(<c:xVal>{}</c:xVal><c:yVal>{}</c:yVal><c:smooth val="0"/>)", along, values)
                     : fmt::format("<c:cat>{}</c:cat><c:val>{}</c:val>", along, values));
        if (!series.names.empty())
            data.addTexts("Full name", series.names);
    }
    return xml;
}

std::string axisTitleXml(const NativeChart& chart, bool isVertical)
{
    const auto& title = (isVertical ? chart.y : chart.x).title;
    if (title.empty())
        return {};
    const Text text{fitted(title, axisFont, 0.78 * (isVertical ? chart.frame.height : chart.frame.width)), axisFont,
                    Role::Muted, Align::Centre};
    return fmt::format(R"(<c:title>{}<c:overlay val="0"/></c:title>)",
                       richText(text, isVertical ? R"(rot="-5400000" vert="horz")" : ""));
}

constexpr auto tickMarks = R"(<c:majorTickMark val="none"/><c:minorTickMark val="none"/>)";
constexpr auto levelText = R"(rot="0" vert="horz")";

/// The horizontal axis has the id 1 and the vertical one 2.
std::string categoryAxisXml(const NativeChart& chart, bool isVertical)
{
    return fmt::format(R"(<c:catAx><c:axId val="{}"/><c:scaling><c:orientation val="{}"/></c:scaling>)"
                       R"(<c:delete val="0"/><c:axPos val="{}"/><c:numFmt formatCode="General" sourceLinked="0"/>{})"
                       R"(<c:tickLblPos val="{}"/><c:spPr>{}</c:spPr>{}<c:crossAx val="{}"/>)"
                       R"(<c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/>)"
                       R"(<c:tickLblSkip val="1"/><c:noMultiLvlLbl val="1"/></c:catAx>)",
                       isVertical ? 2 : 1, isVertical ? "maxMin" : "minMax", isVertical ? "l" : "b", tickMarks,
                       isVertical ? "low" : "none", outlineXml(Role::Line, 1),
                       chartFont(chart.categoryFont, Role::Text, levelText), isVertical ? 1 : 2);
}

std::string valueAxisXml(const NativeChart& chart, bool isVertical)
{
    const auto& scale = isVertical ? chart.y : chart.x;
    const bool isPoints = chart.kind == ChartKind::Points;
    const char* crosses = "autoZero";
    if (isPoints)
        crosses = "min";
    else if (!isVertical)
        crosses = "max"; // Rows run downwards, so the axis below them is at their maximum.
    return fmt::format(R"(<c:valAx><c:axId val="{}"/><c:scaling><c:orientation val="minMax"/><c:max val="{:.12g}"/>)"
                       R"(<c:min val="{:.12g}"/></c:scaling><c:delete val="0"/><c:axPos val="{}"/>)"
                       "<c:majorGridlines><c:spPr>{}</c:spPr></c:majorGridlines>{}"
                       R"(<c:numFmt formatCode="#,##{}" sourceLinked="0"/>{}<c:tickLblPos val="nextTo"/>)"
                       R"(<c:spPr>{}</c:spPr>{}<c:crossAx val="{}"/><c:crosses val="{}"/><c:crossBetween val="{}"/>)"
                       R"(<c:majorUnit val="{:.12g}"/></c:valAx>)",
                       isVertical ? 2 : 1, scale.maximum, scale.minimum, isVertical ? "l" : "b",
                       outlineXml(Role::Line, 0.75), axisTitleXml(chart, isVertical), formatNumber(0, scale.decimals()),
                       tickMarks, noOutline, chartFont(axisFont, Role::Muted, levelText), isVertical ? 1 : 2, crosses,
                       isPoints ? "midCat" : "between", scale.step);
}

std::string plotXml(const NativeChart& chart, const std::string& series)
{
    if (chart.kind == ChartKind::Points)
        return fmt::format(R"(<c:scatterChart><c:scatterStyle val="lineMarker"/><c:varyColors val="0"/>{})"
                           R"(<c:axId val="1"/><c:axId val="2"/></c:scatterChart>{}{})",
                           series, valueAxisXml(chart, false), valueAxisXml(chart, true));
    const bool hasRows = chart.kind != ChartKind::Columns;
    const bool isStacked = chart.kind != ChartKind::SideBySideBars;
    return fmt::format(R"(<c:barChart><c:barDir val="{}"/><c:grouping val="{}"/><c:varyColors val="0"/>{})"
                       R"(<c:gapWidth val="{}"/><c:overlap val="{}"/><c:axId val="{}"/><c:axId val="{}"/></c:barChart>)"
                       "{}{}",
                       hasRows ? "bar" : "col", isStacked ? "stacked" : "clustered", series, chart.gap,
                       isStacked ? 100 : 0, hasRows ? 2 : 1, hasRows ? 1 : 2, categoryAxisXml(chart, hasRows),
                       valueAxisXml(chart, !hasRows));
}

std::string plotLayoutXml(const Box& frame, const Box& plot)
{
    return fmt::format(R"(<c:layout><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/>)"
                       R"(<c:yMode val="edge"/><c:x val="{:.6f}"/><c:y val="{:.6f}"/><c:w val="{:.6f}"/>)"
                       R"(<c:h val="{:.6f}"/></c:manualLayout></c:layout>)",
                       (plot.x - frame.x) / frame.width, (plot.y - frame.y) / frame.height, plot.width / frame.width,
                       plot.height / frame.height);
}

} // namespace

Box plotArea(const Box& frame, const Scale& y)
{
    const double ticks = std::max(widthOf(formatNumber(y.minimum, y.decimals()), axisFont),
                                  widthOf(formatNumber(y.maximum, y.decimals()), axisFont));
    return frame.inset(std::min(ticks, 150.0) + 42, 10, 24, axisHeight);
}

std::string seriesName(const std::vector<LegendEntry>& legend, Meaning meaning, const std::string& otherwise)
{
    const auto entry =
        std::ranges::find_if(legend, [&](const auto& one) { return one.meaning == meaning && !one.hatched; });
    if (entry != legend.end())
        return entry->label;
    return otherwise.empty() ? "Value" : otherwise;
}

void addChart(Page& page, const NativeChart& chart)
{
    ChartData data;
    auto xml =
        fmt::format(R"(<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" {0}>)"
                    R"(<c:date1904 val="0"/><c:roundedCorners val="0"/><c:chart><c:autoTitleDeleted val="1"/>)"
                    R"(<c:plotArea>{1}{2}<c:spPr>{3}{4}</c:spPr></c:plotArea><c:plotVisOnly val="1"/>)"
                    R"(<c:dispBlanksAs val="gap"/></c:chart><c:spPr>{3}{4}</c:spPr>{5})"
                    R"(<c:externalData r:id="rId1"><c:autoUpdate val="0"/></c:externalData></c:chartSpace>)",
                    drawingNamespaces, plotLayoutXml(chart.frame, chart.plot),
                    plotXml(chart, allSeriesXml(chart, data)), noFill, noOutline, chartFont(axisFont, Role::Text));
    page.chart(chart.frame, {std::move(xml), writeXlsx({{"Data", std::move(data.table)}})});
}

} // namespace npuscope::office
