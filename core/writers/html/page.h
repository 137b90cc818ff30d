#pragma once

#include "core/figures/graph_scene.h"
#include "core/figures/slide.h"

#include <functional>

namespace npuscope {

struct PageGraph {
    /// It may be larger than any screen.
    GraphScene onScreen;
    std::vector<std::string> cardTooltips;
    /// Says which of its operators share a card, if any do.
    std::string folding;
    /// Folded until it can be read at a sheet's width.
    GraphScene onPaper;
};

/// Colours are 0xRRGGBB.
struct PageStyle {
    std::uint32_t window, panel, text, muted, line, accent, warning;
    std::function<std::uint32_t(Meaning)> colourOf;
    /// For text on that colour.
    std::function<std::uint32_t(Meaning)> inkOf;
    std::function<PageGraph(const GraphChart&)> layOut;
};

/// Cards that are read together. Unlike a slide's, a card's table may have any number of rows.
struct PageSection {
    /// A section with a heading can be folded away.
    std::string heading;
    /// Beside the heading.
    std::string aside;
    bool isFolded = false;
    std::vector<Slide> cards;
};

/// An entry of the page's menu.
struct PageChapter {
    std::string title;
    std::string introduction;
    std::vector<PageSection> sections;
};

struct PageContent {
    /// Its title, subtitle and footer head the page.
    Figure cover;
    std::vector<PageChapter> chapters;
};

/// One HTML file that loads nothing, and that can be read without its script. What is empty is left out.
std::string writePage(const PageContent& content, const PageStyle& style);

} // namespace npuscope
