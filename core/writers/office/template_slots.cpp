#include "core/writers/office/template_slots.h"

#include "core/text/strings.h"
#include "core/writers/office/colours.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope::office {
namespace {

pugi::xml_node placeholderIn(pugi::xml_node shape)
{
    return shape.first_child().child("p:nvPr").child("p:ph");
}

bool isMarginal(std::string_view type)
{
    return type == "dt" || type == "ftr" || type == "sldNum" || type == "hdr";
}

pugi::xml_node masterShapeFor(const LayoutSource& source, const Holder& holder)
{
    std::string type = holder.isTitle() ? "title" : "body";
    if (isMarginal(holder.type))
        type = holder.type;
    return source.master.first_element_by_path("p:cSld/p:spTree").find_child([&](pugi::xml_node shape) {
        return placeholderIn(shape).attribute("type").value() == type;
    });
}

/// The properties of a paragraph and of its text at one level of inheritance.
struct TextLevel {
    pugi::xml_node paragraph;
    pugi::xml_node run;
    /// LibreOffice keeps the look on the prompt's text, from which PowerPoint inherits nothing.
    bool isPrompt = false;
};

/// The nearest first.
std::vector<TextLevel> textLevelsOf(const LayoutSource& source, const Holder& holder)
{
    const auto styles = source.master.child("p:txStyles");
    std::vector<TextLevel> levels;
    const auto addList = [&](pugi::xml_node list) {
        levels.push_back({list.child("a:lvl1pPr"), list.child("a:lvl1pPr").child("a:defRPr")});
    };
    for (const auto shape : {holder.followsMaster ? pugi::xml_node() : holder.own, holder.inherited}) {
        const auto list = shape.first_element_by_path("p:txBody/a:lstStyle");
        addList(list);
        const auto prompt = shape.first_element_by_path("p:txBody/a:p");
        const auto run = prompt.find_node([](pugi::xml_node node) {
            return (isNamed(node, "a:rPr") || isNamed(node, "a:endParaRPr")) && node.attribute("sz");
        });
        if (run && !styles.first_child())
            levels.push_back({prompt.child("a:pPr"), run, true});
    }
    if (holder.isTitle())
        addList(styles.child("p:titleStyle"));
    else
        addList(styles.child(isMarginal(holder.type) ? "p:otherStyle" : "p:bodyStyle"));
    return levels;
}

std::string oneOf(std::string_view value, std::initializer_list<std::string_view> allowed)
{
    return std::string(std::ranges::find(allowed, value) == allowed.end() ? *allowed.begin() : value);
}

/// Prompts such as "<footer>", and the "Footer" that LibreOffice writes in any language, are not the company's words.
std::string standingTextOf(const Holder& holder)
{
    for (const auto shape : {holder.own, holder.inherited}) {
        std::string words;
        for (const auto element : elementsOf(shape.child("p:txBody"))) {
            if (isNamed(element, "a:t"))
                words += element.child_value();
        }
        if (words != "Footer")
            return words.starts_with('<') ? "" : legible(trimmed(words), 300);
    }
    return {};
}

Paint firstPaintOf(const LayoutSource& source, pugi::xml_node fill)
{
    if (isNamed(fill, "a:gradFill"))
        return source.paintOf(fill.child("a:gsLst").first_child().first_child());
    return isNamed(fill, "a:solidFill") ? source.paintOf(fill.first_child()) : Paint{};
}

/// A slide's placeholder shows the fill of the one that it inherits from.
Ground groundBehind(const LayoutSource& source, const Holder& holder, Ground ground)
{
    const auto own = fillIn(holder.own.child("p:spPr"));
    const auto paint = firstPaintOf(source, own ? own : fillIn(holder.inherited.child("p:spPr")));
    for (auto* colour : {&ground.darkest, &ground.usual, &ground.lightest})
        *colour = blend(*colour, paint.colour, paint.opacity);
    return ground;
}

} // namespace

Box Holder::box() const
{
    const auto transform = own.first_element_by_path("p:spPr/a:xfrm");
    return boxOf(transform && !followsMaster ? transform : inherited.first_element_by_path("p:spPr/a:xfrm"));
}

bool Holder::isContent() const
{
    return !isTitle() && !isMarginal(type);
}

bool Holder::isUpright() const
{
    return placeholderIn(own).attribute("orient").value() == std::string_view("vert");
}

std::vector<Holder> holdersOf(const LayoutSource& source)
{
    constexpr std::size_t mostHolders = 100;
    std::vector<Holder> holders;
    for (const auto shape : source.layout.first_element_by_path("p:cSld/p:spTree").children("p:sp")) {
        if (!placeholderIn(shape) || holders.size() == mostHolders)
            continue;
        Holder holder{.own = shape, .type = placeholderIn(shape).attribute("type").as_string("obj")};
        holder.inherited = masterShapeFor(source, holder);
        holder.followsMaster =
            !source.master.child("p:txStyles") && holder.inherited.first_element_by_path("p:spPr/a:xfrm");
        if (holder.box().area() > 0)
            holders.push_back(std::move(holder));
    }
    return holders;
}

Holder masterBodyOf(const LayoutSource& source)
{
    Holder holder{.type = "body"};
    holder.inherited = masterShapeFor(source, holder);
    return holder;
}

double wideningOf(const std::string& family)
{
    constexpr std::array noWider{"arial", "helvetica", "liberation sans", "times new roman", "liberation serif"};
    // Any other may be missing where the deck is shown, and be replaced by one as wide as Verdana or DejaVu Sans.
    return std::ranges::find(noWider, lowered(family)) == noWider.end() ? 1.15 : 1;
}

Slot slotOf(const LayoutSource& source, const Holder& holder)
{
    const auto levels = textLevelsOf(source, holder);
    const auto nearest = [&](auto read) {
        const auto found = std::ranges::find_if(levels, [&](const TextLevel& level) { return !read(level).empty(); });
        return read(found == levels.end() ? TextLevel{} : *found);
    };
    const auto ofRun = [&](const char* name) {
        return nearest([&](const TextLevel& level) { return level.run.attribute(name); });
    };
    const auto ofBody = [&](const char* name) {
        const auto own = holder.own.first_element_by_path("p:txBody/a:bodyPr").attribute(name);
        return own && !holder.followsMaster
            ? own
            : holder.inherited.first_element_by_path("p:txBody/a:bodyPr").attribute(name);
    };
    Slot slot{.box = holder.box(), .statesLook = std::ranges::any_of(levels, &TextLevel::isPrompt)};
    if (const auto placeholder = placeholderIn(holder.own)) {
        slot.placeholder = fmt::format(R"(type="{}")", escaped(holder.type));
        if (const auto index = placeholder.attribute("idx"))
            slot.placeholder += fmt::format(R"( idx="{}")", index.as_uint());
    }
    slot.marginsAcross = pointsOf(ofBody("lIns"), 7.2) + pointsOf(ofBody("rIns"), 7.2);
    slot.marginsDown = pointsOf(ofBody("tIns"), 3.6) + pointsOf(ofBody("bIns"), 3.6);
    slot.anchor = oneOf(ofBody("anchor").value(), {"t", "ctr", "b"});
    slot.align = oneOf(nearest([](const TextLevel& level) { return level.paragraph.attribute("algn"); }).value(),
                       {"l", "ctr", "r"});
    slot.font = {std::clamp(ofRun("sz").as_int(1800) / 100.0, 10.0, 400.0), ofRun("b").as_bool(), ofRun("i").as_bool()};
    slot.typeface = nearest([](const TextLevel& level) {
                        return level.run.child("a:latin").attribute("typeface");
                    }).as_string(holder.isTitle() ? "+mj-lt" : "+mn-lt");
    const double tracking = std::clamp(ofRun("spc").as_int() / 100.0, 0.0, 20.0);
    slot.widening = wideningOf(source.familyOf(slot.typeface))
            * (oneOf(ofRun("cap").value(), {"none", "all", "small"}) == "none" ? 1.02 : 1.32)
        + tracking / 8;
    const auto spacing = nearest([](const TextLevel& level) { return level.paragraph.child("a:lnSpc"); });
    slot.lineSpacing = std::clamp(shareIn(spacing.child("a:spcPct").attribute("val"), 1), 0.9, 3.0);
    const auto ink = firstPaintOf(source, nearest([](const TextLevel& level) { return fillIn(level.run); }));
    slot.colour = ink.opacity > 0 ? ink.colour : source.themeColour("tx1");
    if (holder.type == "ftr")
        slot.standingText = standingTextOf(holder);
    return slot;
}

Slot settledSlot(const LayoutSource& source, const Holder& holder, const Box& box, const Backdrop& backdrop,
                 double contrast)
{
    auto slot = slotOf(source, holder);
    const auto visible = box.within(backdrop.slide());
    auto clear = backdrop.clearOfArtwork(visible);
    if (clear.area() < 0.6 * visible.area())
        clear = backdrop.clearOfMarks(visible);
    // A slide can do without its footer or its number, but not without its title.
    if (clear.area() < 0.3 * visible.area() && !isMarginal(holder.type))
        clear = visible;
    slot.statesBox =
        slot.placeholder.empty() || std::abs(clear.area() - slot.box.area()) > 1 || isMarginal(holder.type);
    slot.statesBox = slot.statesBox || holder.followsMaster;
    slot.statesLook = slot.statesLook || slot.placeholder.empty() || isMarginal(holder.type);
    slot.box = clear;

    const auto ground = groundBehind(source, holder, backdrop.groundOf(clear));
    const auto given = std::get<std::uint32_t>(slot.colour.value_or(black));
    auto ink = given;
    // Dark type on a colour reads worse than light type of the same contrast.
    if (ground.leastContrastWith(ink) < (isDarkColour(ink) ? 4.5 : contrast)) {
        ink = standingOut(ink, isDarkColour(ground.usual) ? ground.lightest : ground.darkest, 4.5);
        if (ground.leastContrastWith(ink) < contrast)
            ink = isDarkColour(ground.usual) ? white : black;
    }
    if (ground.leastContrastWith(ink) < 3)
        slot.panel = standingOut(ground.usual, ink, 7);
    slot.colour = ink;
    if (ink == given && !slot.statesLook)
        slot.colour.reset();
    return slot;
}

} // namespace npuscope::office
