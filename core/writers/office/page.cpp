#include "core/writers/office/page.h"

#include "core/text/strings.h"

#include <fmt/format.h>

namespace npuscope::office {
namespace {

std::string geometryXml(const Box& box, std::string_view preset)
{
    return fmt::format(R"(<a:xfrm>{}</a:xfrm><a:prstGeom prst="{}"><a:avLst/></a:prstGeom>)", placeXml(box), preset);
}

} // namespace

Page::Page(const DeckStyle& style, std::string description)
    : m_style(&style)
    , m_description(std::move(description))
{
}

std::string Page::fillOf(Meaning meaning, bool hatched) const
{
    const auto colour = m_style->colourOf(meaning);
    return hatched ? hatchedFill(colour, blend(colour, m_style->background, 0.6)) : solidFill(colour);
}

std::string Page::identity(std::string_view name, std::string_view description)
{
    return fmt::format(R"(<p:cNvPr id="{0}" name="{1} {0}" descr="{2}"/>)", ++m_lastId, name, escaped(description));
}

void Page::add(const Shape& shape)
{
    std::string text;
    for (const auto& paragraph : shape.paragraphs)
        text += paragraphXml(paragraph);
    if (!text.empty())
        text = fmt::format(R"(<p:txBody><a:bodyPr vert="{0}" wrap="square" lIns="{1}" tIns="0" rIns="{1}" bIns="0" )"
                           R"(anchor="ctr"><a:noAutofit/></a:bodyPr><a:lstStyle/>{2}</p:txBody>)",
                           shape.isUpright ? "vert270" : "horz", emu(shape.padding), text);
    const bool isTextBox = shape.fill == noFill;
    m_xml += fmt::format(R"(<p:sp><p:nvSpPr>{}<p:cNvSpPr txBox="{:d}"/><p:nvPr/></p:nvSpPr>)"
                         "<p:spPr>{}{}{}</p:spPr>{}</p:sp>",
                         identity(isTextBox ? "Text" : "Shape", shape.description), isTextBox,
                         geometryXml(shape.box, shape.outline), shape.fill, noOutline, text);
}

void Page::text(const Box& box, const Text& text)
{
    if (!text.words.empty())
        add({.box = box, .paragraphs = {text}});
}

void Page::line(const Box& box, const std::string& outline)
{
    m_xml += fmt::format("<p:cxnSp><p:nvCxnSpPr>{}<p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>"
                         "<p:spPr>{}{}</p:spPr></p:cxnSp>",
                         identity("Line"), geometryXml(box, "line"), outline);
}

void Page::outlined(std::string_view name, const Box& box, const std::string& look)
{
    m_xml +=
        fmt::format("<p:sp><p:nvSpPr>{}<p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm>{}</a:xfrm>{}</p:spPr></p:sp>",
                    identity(name), placeXml(box), look);
}

void Page::markerLine(const Box& box)
{
    line(box, outlineXml(Role::Text, 1.25, true));
}

void Page::frame(const Box& box, std::string_view name, const std::string& content)
{
    m_xml += fmt::format("<p:graphicFrame><p:nvGraphicFramePr>{}<p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>"
                         "<p:xfrm>{}</p:xfrm><a:graphic>"
                         R"(<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/{}">{})"
                         "</a:graphicData></a:graphic></p:graphicFrame>",
                         identity(name, m_description), placeXml(box), lowered(name), content);
}

void Page::table(const Box& box, const std::string& xml)
{
    frame(box, "Table", xml);
}

void Page::chart(const Box& box, Attachment chart)
{
    m_attachment = std::move(chart);
    frame(box, "Chart", R"(<c:chart xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" r:id="rId2"/>)");
}

void Page::picture(const Box& box, std::string png)
{
    m_attachment = {std::move(png)};
    m_xml += fmt::format(R"(<p:pic><p:nvPicPr>{}<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/>)"
                         R"(</p:nvPicPr><p:blipFill><a:blip r:embed="rId2"/><a:stretch><a:fillRect/></a:stretch>)"
                         "</p:blipFill><p:spPr>{}</p:spPr></p:pic>",
                         identity("Picture", m_description), geometryXml(box, "rect"));
}

void Page::group(const Box& box, std::string_view name, const std::function<void()>& draw)
{
    m_xml += fmt::format("<p:grpSp><p:nvGrpSpPr>{}<p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr><a:xfrm>{}"
                         R"(<a:chOff x="{}" y="{}"/><a:chExt cx="{}" cy="{}"/></a:xfrm></p:grpSpPr>)",
                         identity(name, fmt::format("{}: {}", name, m_description)), placeXml(box), emu(box.x),
                         emu(box.y), emu(box.width), emu(box.height));
    draw();
    m_xml += "</p:grpSp>";
}

} // namespace npuscope::office
