#pragma once

#include <cstdint>

/// How colours, as 0xRRGGBB, look beside each other.
namespace npuscope::office {

inline constexpr std::uint32_t black = 0x000000;
inline constexpr std::uint32_t white = 0xFFFFFF;

/// As WCAG defines them: from 0 to 1, and from 1 to 21.
double luminanceOf(std::uint32_t colour);
double contrastOf(std::uint32_t one, std::uint32_t other);
/// Whether white reads better on it than black.
bool isDarkColour(std::uint32_t colour);

/// The distance in Oklab, where black and white are 100 apart.
double distanceOf(std::uint32_t one, std::uint32_t other);
/// The same for a viewer who cannot tell red from green.
double colourBlindDistanceOf(std::uint32_t one, std::uint32_t other);

/// `colour`, made just light or dark enough to have `contrast` with `background`, or as near to that as can be.
std::uint32_t standingOut(std::uint32_t colour, std::uint32_t background, double contrast);

} // namespace npuscope::office
