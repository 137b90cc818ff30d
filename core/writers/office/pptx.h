#pragma once

#include "core/figures/graph_scene.h"
#include "core/figures/slide.h"

#include <functional>

namespace npuscope {

namespace office {
struct DeckTemplate;
}

struct DeckStyle {
    /// Colours are 0xRRGGBB.
    std::uint32_t background, text, muted, line, accent, warning;
    std::function<std::uint32_t(Meaning)> colourOf;
    /// PNG bytes, 1920 x 800, of the figure without title, subtitle and footer.
    std::function<std::string(const Figure&)> pictureOf;
    bool prefersPictures = false;
    /// Lays a graph out in a room of this size, with no text smaller than the last argument. All are in points.
    std::function<FittedScene(const GraphChart&, double width, double height, double smallestText)> sceneOf;
};

/// The bytes of a PowerPoint file. Throws Failure.
std::string writePptx(const std::vector<Slide>& slides, const DeckStyle& style);
/// The same in a template, for which `style` was restyled.
std::string writePptx(const std::vector<Slide>& slides, const DeckStyle& style, const office::DeckTemplate& deck);

} // namespace npuscope
