#include "core/writers/office/colours.h"

#include "core/writers/office/drawing.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace npuscope::office {
namespace {

double linearChannel(std::uint32_t colour, int shift)
{
    const double value = (colour >> shift & 0xFF) / 255.0;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

/// Lightness, green to red, and blue to yellow.
std::array<double, 3> oklabOf(std::uint32_t colour)
{
    const auto cone = [&](double red, double green, double blue) {
        return 100
            * std::cbrt(red * linearChannel(colour, 16) + green * linearChannel(colour, 8)
                        + blue * linearChannel(colour, 0));
    };
    const double l = cone(0.41222, 0.53633, 0.05145);
    const double m = cone(0.21190, 0.68070, 0.10740);
    const double s = cone(0.08830, 0.28172, 0.62998);
    return {0.21045 * l + 0.79362 * m - 0.00407 * s, 1.97800 * l - 2.42859 * m + 0.45059 * s,
            0.02590 * l + 0.78277 * m - 0.80868 * s};
}

} // namespace

double luminanceOf(std::uint32_t colour)
{
    return 0.2126 * linearChannel(colour, 16) + 0.7152 * linearChannel(colour, 8) + 0.0722 * linearChannel(colour, 0);
}

double contrastOf(std::uint32_t one, std::uint32_t other)
{
    const double ratio = (luminanceOf(one) + 0.05) / (luminanceOf(other) + 0.05);
    return std::max(ratio, 1 / ratio);
}

bool isDarkColour(std::uint32_t colour)
{
    return contrastOf(colour, white) > contrastOf(colour, black);
}

double distanceOf(std::uint32_t one, std::uint32_t other)
{
    return std::hypot(colourBlindDistanceOf(one, other), oklabOf(one)[1] - oklabOf(other)[1]);
}

double colourBlindDistanceOf(std::uint32_t one, std::uint32_t other)
{
    const auto first = oklabOf(one);
    const auto second = oklabOf(other);
    return std::hypot(first[0] - second[0], first[2] - second[2]);
}

std::uint32_t standingOut(std::uint32_t colour, std::uint32_t background, double contrast)
{
    constexpr int steps = 20;
    const auto extreme = isDarkColour(background) ? white : black;
    // A colour on the wrong side of its background would have to pass through grey.
    if (contrastOf(colour, background) < contrast && contrastOf(colour, extreme) > 12)
        return extreme;
    for (int step = 0; step < steps; ++step) {
        if (const auto moved = blend(colour, extreme, 1.0 * step / steps); contrastOf(moved, background) >= contrast)
            return moved;
    }
    return extreme;
}

} // namespace npuscope::office
