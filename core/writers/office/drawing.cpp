#include "core/writers/office/drawing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope::office {
namespace {

std::string colourXml(const Colour& colour)
{
    constexpr std::array names{"bg1", "tx1", "tx2", "bg2", "accent1", "accent2"};
    if (const auto* role = std::get_if<Role>(&colour))
        return fmt::format(R"(<a:schemeClr val="{}"/>)", names.at(static_cast<std::size_t>(*role)));
    return fmt::format(R"(<a:srgbClr val="{:06X}"/>)", std::get<std::uint32_t>(colour) & 0xFFFFFF);
}

} // namespace

double Box::area() const
{
    return std::max(0.0, width) * std::max(0.0, height);
}

Box Box::within(const Box& other) const
{
    return inset(std::max(0.0, other.x - x), std::max(0.0, other.y - y), std::max(0.0, right() - other.right()),
                 std::max(0.0, bottom() - other.bottom()));
}

Box Box::inset(double left, double top, double right, double bottom) const
{
    return {x + left, y + top, width - left - right, height - top - bottom};
}

bool Box::overlaps(const Box& other) const
{
    return x < other.right() && other.x < right() && y < other.bottom() && other.y < bottom();
}

Box Box::takeTop(double amount)
{
    *this = inset(0, amount, 0, 0);
    return {x, y - amount, width, amount};
}

Box Box::takeBottom(double amount)
{
    height -= amount;
    return {x, bottom(), width, amount};
}

std::uint32_t blend(std::uint32_t base, std::uint32_t colour, double strength)
{
    std::uint32_t result = 0;
    for (const int shift : {0, 8, 16})
        result |=
            static_cast<std::uint32_t>(std::lround(std::lerp(base >> shift & 0xFF, colour >> shift & 0xFF, strength)))
            << shift;
    return result;
}

std::uint32_t legibleOn(std::uint32_t fill)
{
    const auto linear = [&](int shift) { return std::pow((fill >> shift & 0xFF) / 255.0, 2.2); };
    return 0.2126 * linear(16) + 0.7152 * linear(8) + 0.0722 * linear(0) > 0.2 ? 0x0B0E13 : 0xFFFFFF;
}

long long emu(double points)
{
    constexpr double farOffTheSlide = 10000;
    return std::isfinite(points) ? std::llround(12700 * std::clamp(points, 0.0, farOffTheSlide)) : 0;
}

std::string placeXml(const Box& box)
{
    return fmt::format(R"(<a:off x="{}" y="{}"/><a:ext cx="{}" cy="{}"/>)", emu(box.x), emu(box.y), emu(box.width),
                       emu(box.height));
}

std::string solidFill(const Colour& colour)
{
    return "<a:solidFill>" + colourXml(colour) + "</a:solidFill>";
}

std::string hatchedFill(std::uint32_t colour, std::uint32_t stripes)
{
    return fmt::format(R"(<a:pattFill prst="wdUpDiag"><a:fgClr>{}</a:fgClr><a:bgClr>{}</a:bgClr></a:pattFill>)",
                       colourXml(stripes), colourXml(colour));
}

std::string outlineXml(const Colour& colour, double width, bool isDashed)
{
    return fmt::format(R"(<a:ln w="{}">{}{}<a:round/></a:ln>)", emu(width), solidFill(colour),
                       isDashed ? R"(<a:prstDash val="dash"/>)" : "");
}

std::string fontXml(std::string_view tag, const Font& font, const Colour& colour)
{
    return fmt::format(R"(<a:{0} sz="{1}" b="{2:d}" i="{3:d}">{4}</a:{0}>)", tag, std::lround(100 * font.size),
                       font.bold, font.italic, solidFill(colour));
}

std::string paragraphXml(const Text& text)
{
    constexpr std::array alignments{"l", "ctr", "r"};
    return fmt::format(R"(<a:p><a:pPr algn="{}"/>{}</a:p>)", alignments.at(static_cast<std::size_t>(text.align)),
                       text.words.empty() ? fontXml("endParaRPr", text.font, text.colour)
                                          : fmt::format("<a:r>{}<a:t>{}</a:t></a:r>",
                                                        fontXml("rPr", text.font, text.colour), escaped(text.words)));
}

} // namespace npuscope::office
