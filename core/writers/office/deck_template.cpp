#include "core/writers/office/deck_template.h"

#include "core/writers/office/colours.h"
#include "core/writers/office/template_artwork.h"
#include "core/writers/office/template_parts.h"
#include "core/writers/office/template_slots.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace npuscope::office {
namespace {

/// A layout that has a title.
struct Candidate {
    LayoutSource source;
    std::string type;
    std::vector<Holder> holders;
    Holder title;
    std::vector<Holder> contents;
    /// Where content would go, before the artwork is looked at.
    Box room;

    const Holder* holder(std::string_view wanted) const
    {
        const auto found = std::ranges::find(holders, wanted, &Holder::type);
        return found == holders.end() ? nullptr : &*found;
    }
};

Box spanning(const Box& one, const Box& other)
{
    const double x = std::min(one.x, other.x);
    const double y = std::min(one.y, other.y);
    return {x, y, std::max(one.right(), other.right()) - x, std::max(one.bottom(), other.bottom()) - y};
}

/// The largest part of `box` on one side of `other`.
Box beside(const Box& box, const Box& other)
{
    if (!box.overlaps(other))
        return box;
    const std::array sides{box.inset(0, other.bottom() - box.y, 0, 0), box.inset(0, 0, 0, box.bottom() - other.y),
                           box.inset(other.right() - box.x, 0, 0, 0), box.inset(0, 0, box.right() - other.x, 0)};
    return std::ranges::max(sides, {}, &Box::area);
}

/// `usual` is the body of the master's ordinary layout, for a layout that has none.
Box roomOf(const Candidate& candidate, const Box& usual, const Box& slide)
{
    auto room = candidate.contents.empty() ? usual : candidate.contents.front().box();
    for (const auto& content : candidate.contents)
        room = spanning(room, content.box());
    if (room.area() == 0)
        room = slide.inset(0.05 * slide.width, candidate.title.box().bottom(), 0.05 * slide.width, 0.08 * slide.height);
    room = room.within(slide);
    for (const auto& holder : candidate.holders) {
        if (!holder.isContent() && holder.type != "dt")
            room = beside(room, holder.box());
    }
    return room;
}

std::vector<Candidate> candidatesOf(TemplateArchive& archive, const MasterParts& parts, const Box& slide)
{
    std::vector<Candidate> candidates;
    for (const auto& name : parts.layouts) {
        Candidate candidate{{name, parts.master, parts.theme, archive.xmlOf(name, "p:sldLayout"),
                             archive.xmlOf(parts.master, "p:sldMaster"), archive.xmlOf(parts.theme, "a:theme")}};
        candidate.type = candidate.source.layout.attribute("type").value();
        candidate.holders = holdersOf(candidate.source);
        const auto title = std::ranges::find_if(candidate.holders, &Holder::isTitle);
        if (title == candidate.holders.end() || title->isUpright())
            continue;
        if (const auto box = title->box().within(slide); box.width < slide.width / 5 || box.height < 14)
            continue;
        candidate.title = *title;
        std::ranges::copy_if(candidate.holders, std::back_inserter(candidate.contents), &Holder::isContent);
        candidates.push_back(std::move(candidate));
    }
    const auto ordinary = std::ranges::find_if(candidates, [](const Candidate& candidate) {
        return candidate.type == "obj" && candidate.contents.size() == 1;
    });
    for (auto& candidate : candidates) {
        const auto body = ordinary == candidates.end() ? masterBodyOf(candidate.source) : ordinary->contents.front();
        candidate.room = roomOf(candidate, body.box(), slide);
    }
    return candidates;
}

/// The masters of the template's first two slides, which are usually a cover and an ordinary slide.
std::vector<std::string> mastersInUse(TemplateArchive& archive)
{
    const auto& presentation = archive.presentationName();
    std::vector<std::string> masters;
    for (const auto entry : archive.xmlOf(presentation, "p:presentation").child("p:sldIdLst").children()) {
        const auto slide = archive.targetOf(presentation, entry.attribute("r:id").value());
        masters.push_back(archive.firstTargetOf(archive.firstTargetOf(slide, "slideLayout"), "slideMaster"));
        if (masters.size() == 2)
            break;
    }
    masters.resize(2);
    return masters;
}

double fitnessForContent(const Candidate& candidate)
{
    const auto count = candidate.contents.size();
    if (candidate.type == "title" || candidate.type == "secHead" || candidate.title.type == "ctrTitle")
        return 0.1;
    if (candidate.type == "titleOnly" && count == 0)
        return 1.05;
    if (candidate.type == "obj" && count == 1)
        return 1;
    if (count == 1 && candidate.contents.front().type != "pic")
        return 0.6;
    return count == 0 ? 0.5 : 0.3;
}

int fitnessForCover(const Candidate& candidate, const std::string& coverMaster, const std::string& contentMaster)
{
    const bool isMeant = candidate.type == "title" || candidate.title.type == "ctrTitle";
    const bool hasSubtitle = candidate.holder("subTitle") != nullptr;
    if (!isMeant && !hasSubtitle)
        return 0;
    // LibreOffice has no layout of the type, and gives the cover a master of its own.
    const auto& master = candidate.source.masterName;
    return (isMeant ? 16 : 0) + (hasSubtitle ? 8 : 0) + (candidate.holder("pic") ? 0 : 4)
        + (master == coverMaster ? 2 : 0) + (master == contentMaster ? 1 : 0);
}

/// A footer tells where the numbers come from, which is long, so it also takes the place of the date before it.
std::optional<Slot> footerOf(const Candidate& candidate, const Backdrop& backdrop)
{
    const auto* footer = candidate.holder("ftr");
    if (!footer)
        return std::nullopt;
    auto slot = settledSlot(candidate.source, *footer, footer->box(), backdrop, 4);
    const auto* date = candidate.holder("dt");
    const auto* number = candidate.holder("sldNum");
    if (!date || !slot.standingText.empty() || std::abs(date->box().y - footer->box().y) > 4)
        return slot;
    const auto both = spanning(date->box(), footer->box());
    if (number && both.inset(2, 0, 2, 0).overlaps(number->box()))
        return slot;
    slot = settledSlot(candidate.source, *footer, both, backdrop, 4);
    slot.align = "l";
    return slot;
}

/// The number takes only one end of its box, so artwork in the rest does not matter.
Slot numberSlotOf(const LayoutSource& source, const Holder& number, const Backdrop& backdrop)
{
    const auto given = slotOf(source, number);
    const double spare = std::max(0.0, given.box.width - given.marginsAcross - backdrop.slide().width / 24);
    double left = given.align == "r" ? spare : 0;
    if (given.align == "ctr")
        left = spare / 2;
    return settledSlot(source, number, given.box.inset(left, 0, spare - left, 0), backdrop, 4);
}

SlideLayout layoutFrom(const Candidate& candidate, const Backdrop& backdrop)
{
    const auto& source = candidate.source;
    SlideLayout layout{.partName = source.layoutName,
                       .title = settledSlot(source, candidate.title, candidate.title.box(), backdrop, 3),
                       .footer = footerOf(candidate, backdrop),
                       .room = candidate.room};
    if (const auto mapping = source.colourOverride()) {
        layout.colourMapping = "<a:overrideClrMapping";
        for (const auto* name : {"bg1", "tx1", "bg2", "tx2", "accent1", "accent2", "accent3", "accent4", "accent5",
                                 "accent6", "hlink", "folHlink"})
            layout.colourMapping += fmt::format(R"( {}="{}")", name, escaped(mapping.attribute(name).value()));
        layout.colourMapping += "/>";
    }
    if (const auto* number = candidate.holder("sldNum"))
        layout.number = numberSlotOf(source, *number, backdrop);
    // Small type that runs across artwork is better off below the content.
    if (layout.footer && layout.footer->standingText.empty()) {
        const auto ground = backdrop.groundOf(layout.footer->box);
        if (layout.footer->panel || distanceOf(ground.darkest, ground.lightest) > 12)
            layout.footer.reset();
    }
    for (auto* slot : {&layout.footer, &layout.number}) {
        if (*slot && ((*slot)->box.width < 20 || (*slot)->box.height < 10))
            slot->reset();
    }
    return layout;
}

SlideLayout coverFrom(const Candidate& candidate, const Backdrop& backdrop)
{
    auto layout = layoutFrom(candidate, backdrop);
    const auto* subtitle = candidate.holder("subTitle") ? candidate.holder("subTitle") : candidate.holder("body");
    if (subtitle) {
        layout.subtitle =
            settledSlot(candidate.source, *subtitle, beside(subtitle->box(), layout.title.box), backdrop, 3.5);
        return layout;
    }
    const auto& title = layout.title.box;
    const Box below{title.x, title.bottom() + 6, title.width, backdrop.slide().height / 4};
    layout.subtitle = settledSlot(candidate.source, masterBodyOf(candidate.source), below, backdrop, 3.5);
    layout.subtitle.align = layout.title.align;
    return layout;
}

ContentLook lookOf(const Candidate& candidate, const Box& slide)
{
    const auto& source = candidate.source;
    const auto body = slotOf(source, candidate.contents.empty() ? masterBodyOf(source) : candidate.contents.front());
    const double widening = wideningOf(source.familyOf(body.typeface));
    // The smallest type is laid out at 12 points, and must not end up under 10.
    const double typeScale = std::max(0.84, std::sqrt(slide.area() / (960 * 540) / widening));
    ContentLook look{.scale = typeScale * widening,
                     .typeScale = typeScale,
                     .typeface = body.typeface,
                     .text = std::get<std::uint32_t>(body.colour.value_or(black))};
    for (int number = 1; number <= 6; ++number)
        look.accents.push_back(source.themeColour(fmt::format("accent{}", number)));
    // Programs disagree on which colour map holds inside a chart, if the layout has its own.
    if (source.colourOverride())
        return look;
    for (const auto* name :
         {"bg1", "tx1", "bg2", "tx2", "accent1", "accent2", "accent3", "accent4", "accent5", "accent6"})
        look.themeColours[name] = source.themeColour(name);
    return look;
}

bool isRoomy(const Box& room, const ContentLook& look)
{
    return room.width >= 440 * look.scale && room.height >= 220 * look.scale;
}

/// Moves the room off the artwork, or puts a panel behind it, and notes the colour that content then lies on.
void settleRoom(SlideLayout& layout, ContentLook& look, const Backdrop& backdrop)
{
    const auto unmarked = backdrop.clearOfMarks(layout.room);
    const auto plain = backdrop.clearOfArtwork(layout.room);
    const bool isPlain = plain.area() >= 0.7 * unmarked.area() && isRoomy(plain, look);
    if (isPlain)
        layout.room = plain;
    else if (isRoomy(unmarked, look))
        layout.room = unmarked;
    const auto ground = backdrop.groundOf(layout.room);
    look.background = ground.usual;
    // Between these, too few colours stand out from the background to tell the meanings apart.
    const bool isDark = luminanceOf(ground.lightest) < 0.075;
    const bool isLight = luminanceOf(ground.darkest) > 0.55;
    if (isPlain && (isDark || isLight))
        return;
    const bool wantsLight = isLight || (!isDark && isDarkColour(look.text));
    look.background = wantsLight ? blend(ground.lightest, white, 0.9) : standingOut(ground.darkest, white, 13);
    layout.panel = look.background;
}

/// Of the fittest layouts of a few masters, the one whose room is least taken up by artwork. Null if none is fit.
const Candidate* contentLayoutAmong(const std::vector<Candidate>& candidates,
                                    const std::function<double(const Candidate&)>& fitnessOf,
                                    const std::function<Backdrop(const Candidate&)>& paint)
{
    constexpr std::size_t mostMastersPainted = 4;
    std::multimap<double, const Candidate*, std::greater<>> ranked;
    for (const auto& candidate : candidates)
        ranked.emplace(fitnessOf(candidate), &candidate);
    std::set<std::string> painted;
    const Candidate* best = nullptr;
    double bestFitness = 0;
    for (const auto& [fitness, candidate] : ranked) {
        if (fitness <= bestFitness || painted.size() == mostMastersPainted)
            break;
        if (!painted.insert(candidate->source.masterName).second)
            continue;
        const double plainShare = paint(*candidate).clearOfArtwork(candidate->room).area() / candidate->room.area();
        if (const double seen = fitness * (0.3 + 0.7 * plainShare); seen > bestFitness) {
            best = candidate;
            bestFitness = seen;
        }
    }
    return best;
}

std::string textStyleOf(pugi::xml_node presentation)
{
    const auto style = presentation.child("p:defaultTextStyle");
    // Anything else would need a namespace or a part that the deck's presentation lacks.
    const auto isForeign = [](pugi::xml_node node) {
        const auto hasPrefix = [](pugi::xml_attribute one) {
            return std::string_view(one.name()).find(':') != std::string_view::npos;
        };
        return !std::string_view(node.name()).starts_with("a:") || !node.find_attribute(hasPrefix).empty();
    };
    return style && !style.find_node(isForeign) ? xmlText(style) : "";
}

} // namespace

DeckTemplate readTemplate(const std::string& bytes, const std::string& name, const PictureDecoder& decode)
{
    TemplateArchive archive(bytes, name);
    const auto presentation = archive.xmlOf(archive.presentationName(), "p:presentation");
    const auto size = presentation.child("p:sldSz");
    DeckTemplate deck{.textStyle = textStyleOf(presentation),
                      .width = size.attribute("cx").as_int(9144000),
                      .height = size.attribute("cy").as_int(6858000)};
    // The schema allows from 1 to 56 inches.
    if (std::min(deck.width, deck.height) < 914400 || std::max(deck.width, deck.height) > 51206400)
        throw archive.damage("its slides have an impossible size");
    const Box slide{0, 0, static_cast<double>(deck.width) / 12700, static_cast<double>(deck.height) / 12700};

    const auto masters = mastersOf(archive);
    auto copied = copyMasters(archive, masters);
    std::vector<Candidate> candidates;
    for (const auto& master : masters)
        std::ranges::move(candidatesOf(archive, master, slide), std::back_inserter(candidates));
    const auto inUse = mastersInUse(archive);
    const auto fitness = [&](const Candidate& candidate) {
        const auto& master = candidate.source.masterName;
        const double preference = (master == inUse[1] ? 1.2 : 1) * (master == masters.front().master ? 1.1 : 1);
        return isRoomy(candidate.room, lookOf(candidate, slide))
            ? candidate.room.area() * fitnessForContent(candidate) * preference
            : 0;
    };
    const auto* content = contentLayoutAmong(candidates, fitness, [&](const Candidate& candidate) {
        return backdropOf(archive, candidate.source, slide, decode);
    });
    if (!content)
        throw archive.refusal("none of its layouts has a title and room for a chart",
                              "Add a layout with a title and a large content placeholder in its slide master.");
    const auto coverFitness = [&](const Candidate& candidate) {
        return fitnessForCover(candidate, inUse[0], content->source.masterName);
    };
    const auto* cover = &*std::ranges::max_element(candidates, {}, coverFitness);
    if (coverFitness(*cover) == 0)
        cover = content;

    const auto backdrop = backdropOf(archive, content->source, slide, decode);
    auto look = lookOf(*content, slide);
    deck.content = layoutFrom(*content, backdrop);
    if (deck.content.footer)
        deck.content.room = beside(deck.content.room, deck.content.footer->box.inset(0, -1, 0, 0));
    settleRoom(deck.content, look, backdrop);
    deck.look = std::move(look);
    deck.cover = coverFrom(*cover, backdropOf(archive, cover->source, slide, decode));
    for (auto* layout : {&deck.content, &deck.cover})
        layout->partName = copied.names.at(layout->partName);
    deck.parts = std::move(copied.parts);
    return deck;
}

} // namespace npuscope::office
