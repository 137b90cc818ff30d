#pragma once

#include "core/writers/office/deck_template.h"
#include "core/writers/office/template_archive.h"

namespace npuscope::office {

struct Paint {
    std::uint32_t colour = 0;
    /// From 0 to 1.
    double opacity = 0;
};

/// A layout with what it inherits from.
struct LayoutSource {
    std::string layoutName, masterName, themeName;
    pugi::xml_node layout, master, theme;

    /// Of a name such as "tx1" or "accent2", through the layout's colour map.
    std::uint32_t themeColour(const std::string& name) const;
    /// Of an element such as a:schemeClr. `given` is what a style of the theme is used with.
    Paint paintOf(pugi::xml_node colour, const Paint& given = {}) const;
    /// The family that a typeface such as "+mj-lt" stands for.
    std::string familyOf(const std::string& typeface) const;
    /// The layout's own colour map, if it has one.
    pugi::xml_node colourOverride() const;
};

/// The child of a shape's or a run's properties that is its fill, if any.
pugi::xml_node fillIn(pugi::xml_node properties);
/// An attribute in EMU, as points.
double pointsOf(pugi::xml_attribute length, double otherwise = 0);
/// An attribute in thousandths of a per cent, as a share.
double shareIn(pugi::xml_attribute percentage, double otherwise = 0);
/// Of an a:xfrm, before it is turned.
Box boxOf(pugi::xml_node transform);

} // namespace npuscope::office
