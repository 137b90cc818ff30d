#include "core/writers/office/master.h"

#include "core/text/strings.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::office {
namespace {

constexpr auto masterName = "ppt/slideMasters/slideMaster1.xml";
constexpr auto layoutName = "ppt/slideLayouts/slideLayout1.xml";
constexpr auto coverName = "ppt/slideLayouts/slideLayout2.xml";
constexpr auto themeName = "ppt/theme/theme1.xml";

constexpr Box titleBox{44, 20, 872, 56};
constexpr Font titleFont{28, true};
/// Three lines high; its text stands on its lower edge.
constexpr Box footerBox{44, 486, 826, 36};
constexpr Box numberBox{876, footerBox.y, 40, footerBox.height};
constexpr Font footerFont{10};
constexpr Box coverTitleBox{96, 100, 790, 180};
constexpr Font coverTitleFont{40, true};
constexpr Box coverSubtitleBox{96, 320, 790, 130};
constexpr Font coverSubtitleFont{20};
constexpr Box coverFooterBox{96, 466, 790, 48};

constexpr auto inheritedColours = "<p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>";

bool isDarkDeck(const DeckStyle& style)
{
    return legibleOn(style.background) == 0xFFFFFF;
}

struct Placeholder {
    int id;
    std::string_view name;
    std::string_view attributes;

    /// Without a box, the placeholder inherits its place and its text style.
    std::string xml(const std::string& runs, std::optional<Box> box = {}, const std::string& level = {},
                    std::string_view anchor = "b") const
    {
        const auto place = box
            ? fmt::format(R"(<a:xfrm>{}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>)", placeXml(*box))
            : "";
        const auto body = box
            ? fmt::format(R"(<a:bodyPr lIns="0" tIns="0" rIns="0" bIns="0" anchor="{}"><a:normAutofit/></a:bodyPr>)",
                          anchor)
            : "<a:bodyPr/>";
        return fmt::format(R"(<p:sp><p:nvSpPr><p:cNvPr id="{}" name="{}"/><p:cNvSpPr><a:spLocks noGrp="1"/>)"
                           "</p:cNvSpPr><p:nvPr><p:ph {}/></p:nvPr></p:nvSpPr><p:spPr>{}</p:spPr>"
                           "<p:txBody>{}<a:lstStyle>{}</a:lstStyle><a:p>{}</a:p></p:txBody></p:sp>",
                           id, name, attributes, place, body, level, runs);
    }
};

constexpr Placeholder titleHolder{2, "Title", R"(type="title")"};
constexpr Placeholder bodyHolder{3, "Text", R"(type="body" idx="1")"};
constexpr Placeholder coverTitleHolder{2, "Title", R"(type="ctrTitle")"};
constexpr Placeholder subtitleHolder{3, "Subtitle", R"(type="subTitle" idx="1")"};
constexpr Placeholder notesHolder{3, "Notes", R"(type="body" idx="1")"};
constexpr Placeholder footerHolder{4, "Footer", R"(type="ftr" sz="quarter" idx="3")"};
constexpr Placeholder numberHolder{5, "Slide number", R"(type="sldNum" sz="quarter" idx="4")"};

std::string plainRun(std::string_view text)
{
    return text.empty() ? "" : "<a:r><a:t>" + escaped(text) + "</a:t></a:r>";
}

std::string numberField(std::string_view shown)
{
    return fmt::format(R"(<a:fld id="{{5B0C7A52-3E1D-4F69-9A47-6D2E8C41B7F3}}" type="slidenum"><a:t>{}</a:t></a:fld>)",
                       shown);
}

/// `face` is the theme's "mj" for headings or "mn" for the rest.
std::string levelXml(const Font& font, Role role, std::string_view align = "l", std::string_view face = "mn")
{
    return fmt::format(R"(<a:lvl1pPr algn="{0}"><a:defRPr sz="{1}" b="{2:d}">{3}<a:latin typeface="+{4}-lt"/>)"
                       R"(<a:ea typeface="+{4}-ea"/><a:cs typeface="+{4}-cs"/></a:defRPr></a:lvl1pPr>)",
                       align, std::lround(100 * font.size), font.bold, solidFill(role), face);
}

std::string masterXml(const DeckStyle& style)
{
    const auto shapes = titleHolder.xml(plainRun("Title"), titleBox)
        + bodyHolder.xml(plainRun("Text"), Box{titleBox.x, 96, titleBox.width, 380}, "", "t")
        + footerHolder.xml("", footerBox, levelXml(footerFont, Role::Muted))
        + numberHolder.xml(numberField("‹#›"), numberBox, levelXml(footerFont, Role::Muted, "r"));
    return rootXml(
        "sldMaster", "",
        fmt::format(R"(<p:cSld><p:bg><p:bgPr>{0}<a:effectLst/></p:bgPr></p:bg>{1}</p:cSld>)"
                    R"(<p:clrMap bg1="{2}1" tx1="{3}1" bg2="{2}2" tx2="{3}2" accent1="accent1" accent2="accent2" )"
                    R"(accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" )"
                    R"(folHlink="folHlink"/><p:sldLayoutIdLst><p:sldLayoutId id="2147483649" r:id="rId1"/>)"
                    R"(<p:sldLayoutId id="2147483650" r:id="rId2"/>)"
                    "</p:sldLayoutIdLst><p:txStyles><p:titleStyle>{4}</p:titleStyle><p:bodyStyle>{5}</p:bodyStyle>"
                    "<p:otherStyle>{5}</p:otherStyle></p:txStyles>",
                    solidFill(Role::Background), shapeTree(shapes), isDarkDeck(style) ? "dk" : "lt",
                    isDarkDeck(style) ? "lt" : "dk", levelXml(titleFont, Role::Text, "l", "mj"),
                    levelXml({18}, Role::Text)));
}

std::string layoutXml()
{
    const auto shapes =
        titleHolder.xml(plainRun("Title")) + footerHolder.xml("") + numberHolder.xml(numberField("‹#›"));
    return rootXml("sldLayout", R"(type="titleOnly" preserve="1")",
                   R"(<p:cSld name="Title Only">)" + shapeTree(shapes) + "</p:cSld>" + inheritedColours);
}

std::string coverXml()
{
    const auto bar = [](int id, const Box& box) {
        return fmt::format(R"(<p:sp><p:nvSpPr><p:cNvPr id="{0}" name="Bar {0}"/><p:cNvSpPr/><p:nvPr userDrawn="1"/>)"
                           R"(</p:nvSpPr><p:spPr><a:xfrm>{1}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>)"
                           "{2}{3}</p:spPr></p:sp>",
                           id, placeXml(box), solidFill(Role::Accent), noOutline);
    };
    const auto shapes = bar(6, {0, 0, 36, 540}) + bar(7, {coverTitleBox.x, coverTitleBox.bottom() + 18, 96, 4})
        + coverTitleHolder.xml(plainRun("Title"), coverTitleBox, levelXml(coverTitleFont, Role::Text, "l", "mj"))
        + subtitleHolder.xml(plainRun("Subtitle"), coverSubtitleBox, levelXml(coverSubtitleFont, Role::Muted), "t")
        + footerHolder.xml("", coverFooterBox);
    return rootXml("sldLayout", R"(type="title" preserve="1")",
                   R"(<p:cSld name="Title Slide">)" + shapeTree(shapes) + "</p:cSld>" + inheritedColours);
}

/// On a page of notes. Only the master gives it a place.
std::string slideImageXml(const std::string& place)
{
    return R"(<p:sp><p:nvSpPr><p:cNvPr id="2" name="Slide"/><p:cNvSpPr><a:spLocks noGrp="1" noRot="1" )"
           R"(noChangeAspect="1"/></p:cNvSpPr><p:nvPr><p:ph type="sldImg" idx="2"/></p:nvPr></p:nvSpPr><p:spPr>)"
        + place + "</p:spPr></p:sp>";
}

Slot builtInSlot(const Placeholder& holder, const Box& box, const Font& font)
{
    return {.placeholder = std::string(holder.attributes), .box = box, .font = font};
}

/// LibreOffice sets a footer that only inherits in a font of its own.
Slot marginalSlot(const Placeholder& holder, const Box& box, const std::string& align)
{
    return {.placeholder = std::string(holder.attributes),
            .box = box,
            .statesBox = true,
            .statesLook = true,
            .font = footerFont,
            .align = align,
            .anchor = "b",
            .colour = Role::Muted};
}

std::string themeXml(const DeckStyle& style)
{
    const bool isDark = isDarkDeck(style);
    const std::vector<std::pair<std::string_view, std::uint32_t>> scheme{
        {"dk1", isDark ? style.background : style.text},
        {"lt1", isDark ? style.text : style.background},
        {"dk2", isDark ? style.line : style.muted},
        {"lt2", isDark ? style.muted : style.line},
        {"accent1", style.accent},
        {"accent2", style.warning},
        {"accent3", style.colourOf(Meaning::Npu)},
        {"accent4", style.colourOf(Meaning::Cpu)},
        {"accent5", style.colourOf(Meaning::Axi0)},
        {"accent6", style.colourOf(Meaning::Axi1)},
        {"hlink", style.accent},
        {"folHlink", style.muted}};
    std::string colours;
    for (const auto& [name, colour] : scheme)
        colours += fmt::format(R"(<a:{0}><a:srgbClr val="{1:06X}"/></a:{0}>)", name, colour & 0xFFFFFF);
    const std::string fill = R"(<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>)";
    // The schema wants three of each style.
    return fmt::format(R"(<a:theme {0} name="npuscope"><a:themeElements><a:clrScheme name="npuscope">{1})"
                       R"(</a:clrScheme><a:fontScheme name="Arial"><a:majorFont>{2}</a:majorFont>)"
                       R"(<a:minorFont>{2}</a:minorFont></a:fontScheme><a:fmtScheme name="Flat">)"
                       "<a:fillStyleLst>{3}{3}{3}</a:fillStyleLst><a:lnStyleLst>{4}{4}{4}</a:lnStyleLst>"
                       "<a:effectStyleLst>{5}{5}{5}</a:effectStyleLst><a:bgFillStyleLst>{3}{3}{3}</a:bgFillStyleLst>"
                       "</a:fmtScheme></a:themeElements></a:theme>",
                       drawingNamespaces, colours,
                       R"(<a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface=""/>)", fill,
                       R"(<a:ln w="9525">)" + fill + "</a:ln>", "<a:effectStyle><a:effectLst/></a:effectStyle>");
}

} // namespace

std::string rootXml(std::string_view tag, std::string_view attributes, const std::string& content)
{
    return fmt::format(R"(<p:{0} {1} xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" {2}>)"
                       "{3}</p:{0}>",
                       tag, drawingNamespaces, attributes, content);
}

std::string shapeTree(const std::string& shapes)
{
    return R"(<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>)"
        + shapes + "</p:spTree>";
}

DeckTemplate builtInTemplate(const DeckStyle& style)
{
    const auto layoutType = officeType("presentationml.slideLayout+xml");
    return {.parts = {{masterName,
                       officeType("presentationml.slideMaster+xml"),
                       masterXml(style),
                       {{"slideLayout", layoutName}, {"slideLayout", coverName}, {"theme", themeName}}},
                      {layoutName, layoutType, layoutXml(), {{"slideMaster", masterName}}},
                      {coverName, layoutType, coverXml(), {{"slideMaster", masterName}}},
                      {themeName, officeType("theme+xml"), themeXml(style)}},
            .textStyle = "<p:defaultTextStyle>" + levelXml({18}, Role::Text) + "</p:defaultTextStyle>",
            .content = {.partName = layoutName,
                        .title = builtInSlot(titleHolder, titleBox, titleFont),
                        .footer = marginalSlot(footerHolder, footerBox, "l"),
                        .number = marginalSlot(numberHolder, numberBox, "r"),
                        .room = {titleBox.x, titleBox.bottom() + 2, titleBox.width,
                                 footerBox.bottom() - titleBox.bottom() - 2}},
            .cover = {.partName = coverName,
                      .title = builtInSlot(coverTitleHolder, coverTitleBox, coverTitleFont),
                      .subtitle = builtInSlot(subtitleHolder, coverSubtitleBox, coverSubtitleFont),
                      .footer = marginalSlot(footerHolder, coverFooterBox, "l")}};
}

std::vector<Part> notesMasterParts()
{
    constexpr auto notesThemeName = "ppt/theme/theme0.xml";
    const DeckStyle paper{
        0xFFFFFF, 0x000000, 0x595959, 0xD9D9D9, 0x0A66C2, 0x9A5B00, [](Meaning) { return 0x595959U; }};
    const auto shapes =
        slideImageXml(fmt::format(R"(<a:xfrm>{}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom>)",
                                  placeXml({54, 54, 432, 243})))
        + notesHolder.xml(plainRun("Notes"), Box{54, 320, 432, 350}, "", "t");
    const auto master = fmt::format(
        R"(<p:cSld>{}</p:cSld><p:clrMap bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2" accent1="accent1" accent2="accent2" )"
        R"(accent3="accent3" accent4="accent4" accent5="accent5" accent6="accent6" hlink="hlink" folHlink="folHlink"/>)"
        "<p:notesStyle>{}</p:notesStyle>",
        shapeTree(shapes), levelXml({12}, Role::Text));
    return {{notesMasterName,
             officeType("presentationml.notesMaster+xml"),
             rootXml("notesMaster", "", master),
             {{"theme", notesThemeName}}},
            {notesThemeName, officeType("theme+xml"), themeXml(paper)}};
}

std::string notesShapes(const std::string& notes)
{
    std::vector<std::string> runs;
    std::ranges::transform(lines(notes), std::back_inserter(runs), plainRun);
    return slideImageXml("") + notesHolder.xml(joined(runs, "</a:p><a:p>"));
}

} // namespace npuscope::office
