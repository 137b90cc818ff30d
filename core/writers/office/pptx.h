#pragma once

#include "core/figures/slide.h"

#include <functional>

namespace npuscope {

struct DeckStyle {
    /// Colours are 0xRRGGBB.
    std::uint32_t background, text, muted, line, accent, warning;
    std::function<std::uint32_t(Meaning)> colourOf;
    /// PNG bytes, 1920 x 800, of the figure without title, subtitle and footer.
    std::function<std::string(const Figure&)> pictureOf;
    bool prefersPictures = false;
};

/// The bytes of a PowerPoint file. Throws Failure.
std::string writePptx(const std::vector<Slide>& slides, const DeckStyle& style);

} // namespace npuscope
