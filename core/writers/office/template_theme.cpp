#include "core/writers/office/template_theme.h"

#include "core/text/strings.h"
#include "core/writers/office/colours.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope::office {
namespace {

/// Red, green and blue, from 0 to 1.
using Channels = std::array<double, 3>;

Channels channelsOf(std::uint32_t colour)
{
    return {(colour >> 16 & 0xFF) / 255.0, (colour >> 8 & 0xFF) / 255.0, (colour & 0xFF) / 255.0};
}

std::uint32_t colourFrom(const Channels& channels)
{
    std::uint32_t colour = 0;
    for (const double channel : channels)
        colour = colour << 8 | static_cast<std::uint32_t>(std::lround(255 * std::clamp(channel, 0.0, 1.0)));
    return colour;
}

/// Changes the lightness, and keeps the hue and the saturation, of HSL.
std::uint32_t relit(std::uint32_t colour, double factor, double offset)
{
    auto channels = channelsOf(colour);
    const double before = (std::ranges::min(channels) + std::ranges::max(channels)) / 2;
    const double now = std::clamp(before * factor + offset, 0.0, 1.0);
    const auto reach = [](double lightness) { return std::max(1e-6, 1 - std::abs(2 * lightness - 1)); };
    for (auto& channel : channels)
        channel = now + (channel - before) * reach(now) / reach(before);
    return colourFrom(channels);
}

/// A tint or a shade mixes in linear light.
std::uint32_t thinned(std::uint32_t colour, double towards, double kept)
{
    auto channels = channelsOf(colour);
    for (auto& channel : channels)
        channel = std::pow(std::lerp(towards, std::pow(channel, 2.2), std::clamp(kept, 0.0, 1.0)), 1 / 2.2);
    return colourFrom(channels);
}

/// Of an element that spells its colour out.
std::uint32_t literalColour(pugi::xml_node element)
{
    const auto hex = [&](const char* name, std::uint32_t otherwise) {
        return static_cast<std::uint32_t>(parseCount(element.attribute(name).value(), 16).value_or(otherwise)) & white;
    };
    const std::string_view value = element.attribute("val").value();
    if (isNamed(element, "a:srgbClr"))
        return hex("val", black);
    if (isNamed(element, "a:sysClr"))
        return hex("lastClr", value == "window" ? white : black);
    if (isNamed(element, "a:scrgbClr")) {
        const auto channel = [&](const char* name) {
            return std::pow(std::max(0.0, shareIn(element.attribute(name))), 1 / 2.2);
        };
        return colourFrom({channel("r"), channel("g"), channel("b")});
    }
    if (isNamed(element, "a:hslClr"))
        return relit(black, 0, shareIn(element.attribute("lum")));
    if (value == "white")
        return white;
    return value == "black" ? black : 0x808080;
}

} // namespace

pugi::xml_node LayoutSource::colourOverride() const
{
    return layout.first_element_by_path("p:clrMapOvr/a:overrideClrMapping");
}

std::uint32_t LayoutSource::themeColour(const std::string& name) const
{
    const auto map = colourOverride() ? colourOverride() : master.child("p:clrMap");
    const auto entry = std::string("a:") + map.attribute(name.c_str()).as_string(name.c_str());
    return literalColour(theme.first_element_by_path("a:themeElements/a:clrScheme").child(entry.c_str()).first_child());
}

Paint LayoutSource::paintOf(pugi::xml_node colour, const Paint& given) const
{
    if (!colour)
        return {};
    Paint paint{literalColour(colour), 1};
    if (const std::string name = colour.attribute("val").value(); isNamed(colour, "a:schemeClr"))
        paint = name == "phClr" ? given : Paint{themeColour(name), 1};
    // An offset follows its factor, and the hue would be lost if the colour were rounded between them.
    paint.colour = relit(paint.colour, shareIn(colour.child("a:lumMod").attribute("val"), 1),
                         shareIn(colour.child("a:lumOff").attribute("val")));
    paint.colour = thinned(paint.colour, 1, shareIn(colour.child("a:tint").attribute("val"), 1));
    paint.colour = thinned(paint.colour, 0, shareIn(colour.child("a:shade").attribute("val"), 1));
    paint.opacity *= std::clamp(shareIn(colour.child("a:alpha").attribute("val"), 1), 0.0, 1.0);
    return paint;
}

std::string LayoutSource::familyOf(const std::string& typeface) const
{
    if (!typeface.starts_with('+'))
        return typeface;
    const auto fonts = theme.first_element_by_path("a:themeElements/a:fontScheme");
    return fonts.child(typeface.starts_with("+mj") ? "a:majorFont" : "a:minorFont")
        .child("a:latin")
        .attribute("typeface")
        .value();
}

pugi::xml_node fillIn(pugi::xml_node properties)
{
    return properties.find_child([](pugi::xml_node child) { return std::string_view(child.name()).ends_with("Fill"); });
}

double pointsOf(pugi::xml_attribute length, double otherwise)
{
    return length ? length.as_int() / 12700.0 : otherwise;
}

double shareIn(pugi::xml_attribute percentage, double otherwise)
{
    if (!percentage)
        return otherwise;
    return percentage.as_int() / (contains(percentage.value(), "%") ? 100.0 : 100000.0);
}

Box boxOf(pugi::xml_node transform)
{
    const auto offset = transform.child("a:off");
    const auto extent = transform.child("a:ext");
    return {pointsOf(offset.attribute("x")), pointsOf(offset.attribute("y")),
            std::max(0.0, pointsOf(extent.attribute("cx"))), std::max(0.0, pointsOf(extent.attribute("cy")))};
}

} // namespace npuscope::office
