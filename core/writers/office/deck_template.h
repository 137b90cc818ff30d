#pragma once

#include "core/writers/office/drawing.h"
#include "core/writers/office/package.h"
#include "core/writers/office/pptx.h"

#include <map>
#include <optional>

/// What a deck takes from its template, or from the built-in look. Lengths are in points.
namespace npuscope::office {

/// A place for text on a layout.
struct Slot {
    /// The attributes of the placeholder that it fills. Without them it is a text box.
    std::string placeholder;
    Box box;
    /// Whether a slide states the box, and the look of the text, where it would otherwise inherit them.
    bool statesBox = false;
    bool statesLook = false;
    /// The margins inside the box, for both sides together.
    double marginsAcross = 0;
    double marginsDown = 0;
    Font font;
    /// How much more room the text takes than it would in plain Arial.
    double widening = 1;
    double lineSpacing = 1;
    /// As the schema spells them.
    std::string align = "l";
    std::string anchor = "t";
    std::string typeface = "+mn-lt";
    std::optional<Colour> colour;
    /// A fill behind text that would not be legible on the artwork.
    std::optional<std::uint32_t> panel;
    /// What the template says there on every slide, such as "Confidential".
    std::string standingText;
};

struct SlideLayout {
    std::string partName;
    /// What a slide's p:clrMapOvr holds.
    std::string colourMapping = "<a:masterClrMapping/>";
    Slot title;
    /// Only a cover shows one.
    Slot subtitle;
    std::optional<Slot> footer;
    std::optional<Slot> number;
    /// For content, clear of the logo and the artwork.
    Box room;
    /// A fill behind the room, where the background is too busy or too colourful for charts.
    std::optional<std::uint32_t> panel;
};

/// How content, which is laid out in Arial for a slide of 960 x 540, is adapted to a template.
struct ContentLook {
    double scale = 1;
    /// Less than `scale` for a typeface that is wider than Arial.
    double typeScale = 1;
    std::string typeface;
    std::uint32_t background = 0;
    std::uint32_t text = 0;
    std::vector<std::uint32_t> accents;
    /// By the names that a slide can use for them.
    std::map<std::string, std::uint32_t> themeColours;
};

struct DeckTemplate {
    /// Masters, layouts, themes and their pictures. Masters are numbered from 1, and their layouts' ids follow theirs.
    std::vector<Part> parts;
    /// The presentation's p:defaultTextStyle, or nothing.
    std::string textStyle;
    /// In EMU.
    long long width = 12192000;
    long long height = 6858000;
    SlideLayout content;
    SlideLayout cover;
    /// The built-in look needs none.
    std::optional<ContentLook> look;
};

/// A picture at a low resolution, as rows of 0xAARRGGBB.
struct Thumbnail {
    std::size_t width = 0;
    std::vector<std::uint32_t> pixels;
};

/// Gives no pixels for a file that it cannot decode.
using PictureDecoder = std::function<Thumbnail(const std::string& bytes)>;

/// From the bytes of a .potx or .pptx, which messages call `name`. Throws BadInput.
DeckTemplate readTemplate(const std::string& bytes, const std::string& name, const PictureDecoder& decode);

/// `style` in the template's colours, as far as they are legible and keep the meanings apart.
DeckStyle restyled(DeckStyle style, const ContentLook& look);

/// Shapes or a chart, drawn in `style`, in the template's size, typeface and theme colours.
std::string adapted(const std::string& xml, const ContentLook& look, const DeckStyle& style);

} // namespace npuscope::office
