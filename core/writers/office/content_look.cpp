#include "core/writers/office/colours.h"
#include "core/writers/office/deck_template.h"
#include "core/writers/office/template_archive.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <utility>

namespace npuscope::office {
namespace {

using Palette = std::map<Meaning, std::uint32_t>;

constexpr double leastFillContrast = 1.5;
/// Two fills that are nearer than this, in Oklab, are easily taken for each other.
constexpr double leastDistance = 11;

/// Green for faster, red for slower and the scale of MAC use are read by their hue, and grey as nothing in particular.
bool keepsItsColour(Meaning meaning)
{
    return meaning == Meaning::Remainder || (meaning >= Meaning::Faster && meaning <= Meaning::UseHigh);
}

double distanceToOthers(const Palette& palette, Meaning meaning, std::uint32_t colour)
{
    double least = HUGE_VAL;
    for (const auto& [other, taken] : palette) {
        if (other != meaning)
            least = std::min(least, distanceOf(colour, taken));
    }
    return least;
}

/// The NPU and the CPU take the first accents that suit them.
Palette accentsTaken(const Palette& own, const ContentLook& look)
{
    Palette taken;
    for (const auto meaning : {Meaning::Npu, Meaning::Cpu}) {
        const auto suits = [&](std::uint32_t accent) {
            const auto isFarFrom = [&](Meaning other) { return distanceOf(accent, own.at(other)) >= leastDistance; };
            const auto rival = meaning == Meaning::Npu || !taken.contains(Meaning::Npu)
                ? own.at(meaning == Meaning::Npu ? Meaning::Cpu : Meaning::Npu)
                : taken.at(Meaning::Npu);
            return contrastOf(accent, look.background) >= 2.2 && distanceOf(accent, white) >= 15
                && distanceOf(accent, black) >= 30 && colourBlindDistanceOf(accent, rival) >= 15
                && std::ranges::all_of(std::array{Meaning::Remainder, Meaning::Faster, Meaning::Slower}, isFarFrom);
        };
        if (const auto accent = std::ranges::find_if(look.accents, suits); accent != look.accents.end())
            taken[meaning] = *accent;
    }
    return taken;
}

Palette paletteFor(const DeckStyle& style, const ContentLook& look)
{
    Palette palette;
    for (int index = 0; index <= static_cast<int>(Meaning::UseHigh); ++index) {
        const auto meaning = static_cast<Meaning>(index);
        palette[meaning] = standingOut(style.colourOf(meaning), look.background, leastFillContrast);
    }
    const auto taken = accentsTaken(palette, look);
    std::vector<std::uint32_t> spare;
    spare.reserve(taken.size());
    for (const auto& [meaning, accent] : taken)
        spare.push_back(std::exchange(palette[meaning], accent));
    // A meaning that an accent has come too near moves to the colour that is farthest from all others.
    for (auto& entry : palette) {
        const auto meaning = entry.first;
        if (taken.contains(meaning) || keepsItsColour(meaning)
            || distanceToOthers(taken, meaning, entry.second) >= leastDistance)
            continue;
        auto choices = spare;
        for (const double strength : {0.2, 0.35, 0.5, 0.65}) {
            choices.push_back(blend(entry.second, black, strength));
            choices.push_back(blend(entry.second, white, strength));
        }
        entry.second = std::ranges::max(choices, {}, [&](std::uint32_t choice) {
            if (contrastOf(choice, look.background) < leastFillContrast)
                return 0.0;
            return std::min(leastDistance, distanceToOthers(taken, meaning, choice)) * 10
                + distanceToOthers(palette, meaning, choice);
        });
    }
    return palette;
}

void recolour(pugi::xml_node element, const ContentLook& look, const DeckStyle& style)
{
    const std::map<std::string_view, std::uint32_t> roles{{"bg1", style.background}, {"tx1", style.text},
                                                          {"tx2", style.muted},      {"bg2", style.line},
                                                          {"accent1", style.accent}, {"accent2", style.warning}};
    auto value = element.attribute("val");
    const auto role = roles.find(value.value());
    const auto hex = role == roles.end() ? std::string(value.value()) : fmt::format("{:06X}", role->second);
    const auto named = std::ranges::find_if(
        look.themeColours, [&](const auto& colour) { return fmt::format("{:06X}", colour.second) == hex; });
    element.set_name(named == look.themeColours.end() ? "a:srgbClr" : "a:schemeClr");
    value = (named == look.themeColours.end() ? hex : named->first).c_str();
}

void rescale(pugi::xml_node element, double scale)
{
    // A custom shape's path has coordinates of its own.
    static const std::set<std::string_view> measured{"a:off",     "a:ext", "a:chOff",  "a:chExt",
                                                     "a:gridCol", "a:tr",  "a:bodyPr", "a:tcPr"};
    static const std::set<std::string_view> lengths{"x",    "y",    "cx",   "cy",   "w",    "h",    "lIns",
                                                    "tIns", "rIns", "bIns", "marL", "marR", "marT", "marB"};
    if (!measured.contains(element.name()) && !std::string_view(element.name()).starts_with("a:ln"))
        return;
    for (auto attribute : element.attributes()) {
        if (lengths.contains(attribute.name()))
            attribute = std::llround(attribute.as_double() * scale);
    }
}

} // namespace

DeckStyle restyled(DeckStyle style, const ContentLook& look)
{
    style.background = look.background;
    style.text = standingOut(look.text, look.background, 8);
    style.muted = standingOut(blend(style.text, look.background, 0.3), look.background, 6);
    style.line = blend(look.background, style.text, 0.16);
    const auto accent = std::ranges::find_if(
        look.accents, [&](std::uint32_t colour) { return contrastOf(colour, look.background) >= 2; });
    style.accent = standingOut(accent == look.accents.end() ? style.accent : *accent, look.background,
                               isDarkColour(look.background) ? 5.5 : 4);
    style.warning = standingOut(style.warning, look.background, 3.8);
    style.colourOf = [palette = paletteFor(style, look), own = style.colourOf](Meaning meaning) {
        const auto found = palette.find(meaning);
        return found == palette.end() ? own(meaning) : found->second;
    };
    return style;
}

std::string adapted(const std::string& xml, const ContentLook& look, const DeckStyle& style)
{
    pugi::xml_document document;
    document.load_buffer(xml.data(), xml.size(),
                         pugi::parse_default | pugi::parse_fragment | pugi::parse_ws_pcdata_single,
                         pugi::encoding_utf8);
    for (auto element : elementsOf(document)) {
        if (isNamed(element, "a:schemeClr") || isNamed(element, "a:srgbClr"))
            recolour(element, look, style);
        rescale(element, look.scale);
        if (auto size = element.attribute("sz")) {
            size = std::max(1000, 10 * static_cast<int>(size.as_int() * look.typeScale / 10));
            element.append_child("a:latin").append_attribute("typeface") = look.typeface.c_str();
        }
    }
    return xmlText(document);
}

} // namespace npuscope::office
