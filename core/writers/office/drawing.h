#pragma once

#include "core/run/point.h"
#include "core/writers/office/lettering.h"

#include <cstdint>
#include <variant>

/// The DrawingML that slides, tables and charts share. Lengths are in points.
namespace npuscope::office {

struct Box {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    double right() const { return x + width; }
    double bottom() const { return y + height; }
    /// 0 for a box that is turned inside out.
    double area() const;
    /// The part of it that is in `other`.
    Box within(const Box& other) const;
    Box inset(double left, double top, double right, double bottom) const;
    bool overlaps(const Box& other) const;
    /// Cuts a piece off and returns it.
    Box takeTop(double amount);
    Box takeBottom(double amount);
};

/// A colour of the theme, which follows a slide into another deck.
enum class Role { Background, Text, Muted, Line, Accent, Warning };
using Colour = std::variant<Role, std::uint32_t>;

enum class Align { Left, Centre, Right };

struct Text {
    std::string words;
    Font font;
    Colour colour = Role::Text;
    Align align = Align::Left;
};

/// `strength` is the share of `colour`, from 0 to 1.
std::uint32_t blend(std::uint32_t base, std::uint32_t colour, double strength);
/// Near black or white, whichever reads better.
std::uint32_t legibleOn(std::uint32_t fill);

inline constexpr auto noFill = "<a:noFill/>";
inline constexpr auto noOutline = "<a:ln><a:noFill/></a:ln>";
inline constexpr auto drawingNamespaces =
    R"(xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" )"
    R"(xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships")";

long long emu(double points);
/// The content of a transform.
std::string placeXml(const Box& box);
std::string solidFill(const Colour& colour);
std::string hatchedFill(std::uint32_t colour, std::uint32_t stripes);
std::string outlineXml(const Colour& colour, double width, bool isDashed = false);
/// `tag` is "rPr", "defRPr" or "endParaRPr".
std::string fontXml(std::string_view tag, const Font& font, const Colour& colour);
std::string paragraphXml(const Text& text);

} // namespace npuscope::office
