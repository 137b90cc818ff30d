#include "core/writers/office/slot_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::office {
namespace {

/// Above each paragraph but the first, in lines of its own text.
constexpr double paragraphGap = 0.5;

double lineWidthIn(const Slot& slot)
{
    return std::max(20.0, slot.box.width - slot.marginsAcross) / slot.widening;
}

double lineHeightIn(const Slot& slot, double size)
{
    return Font{size}.lineHeight() * slot.lineSpacing;
}

double heightOfAll(const Slot& slot, const std::vector<SlotParagraph>& paragraphs)
{
    double height = slot.marginsDown;
    for (const auto& paragraph : paragraphs)
        height += heightIn(slot, paragraph) + (&paragraph == &paragraphs.front() ? 0 : paragraphGap * paragraph.size);
    return height;
}

/// A panel covers no more of the artwork than its text needs.
Box shownBox(const Slot& slot, const std::vector<SlotParagraph>& paragraphs)
{
    const double spare = slot.panel ? std::max(0.0, slot.box.height - heightOfAll(slot, paragraphs) - 6) : 0;
    double above = slot.anchor == "b" ? spare : 0;
    if (slot.anchor == "ctr")
        above = spare / 2;
    return slot.box.inset(0, above, 0, spare - above);
}

std::string runLookXml(const Slot& slot, double size)
{
    std::string attributes;
    std::string content = slot.colour ? solidFill(*slot.colour) : "";
    if (slot.statesLook || size != slot.font.size)
        attributes = fmt::format(R"( sz="{}")", std::lround(100 * size));
    if (slot.statesLook) {
        attributes += fmt::format(R"( b="{:d}" i="{:d}")", slot.font.bold, slot.font.italic);
        content += fmt::format(R"(<a:latin typeface="{}"/>)", escaped(slot.typeface));
    }
    return fmt::format(R"(<a:rPr lang="en-GB"{}>{}</a:rPr>)", attributes, content);
}

std::string slotParagraphXml(const Slot& slot, const SlotParagraph& paragraph, bool isFirst)
{
    const auto content = fmt::format("{}<a:t>{}</a:t>", runLookXml(slot, paragraph.size), escaped(paragraph.words));
    return fmt::format(
        R"(<a:p><a:pPr marL="0" indent="0"{}><a:spcBef><a:spcPts val="{}"/></a:spcBef><a:buNone/></a:pPr>{}</a:p>)",
        slot.statesLook ? fmt::format(R"( algn="{}")", slot.align) : "",
        isFirst ? 0 : std::lround(100 * paragraphGap * paragraph.size),
        paragraph.isSlideNumber
            ? R"(<a:fld id="{5B0C7A52-3E1D-4F69-9A47-6D2E8C41B7F3}" type="slidenum">)" + content + "</a:fld>"
            : "<a:r>" + content + "</a:r>");
}

} // namespace

double heightIn(const Slot& slot, const SlotParagraph& paragraph)
{
    return lineCount(paragraph.words, {paragraph.size, slot.font.bold}, lineWidthIn(slot))
        * lineHeightIn(slot, paragraph.size);
}

bool fitsIn(const Slot& slot, const std::vector<SlotParagraph>& paragraphs)
{
    return heightOfAll(slot, paragraphs) <= slot.box.height + 0.5;
}

double sizeIn(const Slot& slot, const std::string& words, double largest, double smallest)
{
    double size = largest;
    while (size > smallest && !fitsIn(slot, {{words, size}}))
        size = std::ceil(size) - 1;
    return std::max(size, smallest);
}

SlotParagraph fittedIn(const Slot& slot, const std::string& words, double size)
{
    const double lines = std::clamp((slot.box.height + 0.5 - slot.marginsDown) / lineHeightIn(slot, size), 1.0, 100.0);
    return {fitted(words, {size, slot.font.bold}, lineWidthIn(slot), static_cast<int>(lines)), size};
}

std::string slotXml(const Slot& slot, int id, std::string_view name, const std::vector<SlotParagraph>& paragraphs)
{
    std::string text;
    for (const auto& paragraph : paragraphs)
        text += slotParagraphXml(slot, paragraph, text.empty());
    std::string shape;
    std::string body;
    if (slot.statesBox || slot.panel) {
        shape = fmt::format(R"(<a:xfrm>{}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>)",
                            placeXml(shownBox(slot, paragraphs)));
        body = fmt::format(R"( lIns="{0}" tIns="{1}" rIns="{0}" bIns="{1}" anchor="{2}")", emu(slot.marginsAcross / 2),
                           emu(slot.marginsDown / 2), slot.anchor);
    }
    if (slot.panel)
        shape += solidFill(*slot.panel);
    const auto role = slot.placeholder.empty()
        ? R"(<p:cNvSpPr txBox="1"/><p:nvPr/>)"
        : fmt::format(R"(<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph {}/></p:nvPr>)", slot.placeholder);
    return fmt::format(R"(<p:sp><p:nvSpPr><p:cNvPr id="{}" name="{}"/>{}</p:nvSpPr><p:spPr>{}</p:spPr><p:txBody>)"
                       R"(<a:bodyPr wrap="square"{}><a:noAutofit/></a:bodyPr><a:lstStyle/>{}</p:txBody></p:sp>)",
                       id, name, role, shape, body, text);
}

} // namespace npuscope::office
