#pragma once

#include "core/figures/slide.h"

#include <functional>

namespace npuscope {

/// Colours are 0xRRGGBB.
struct PageStyle {
    std::uint32_t window, panel, text, muted, line, accent, warning;
    std::function<std::uint32_t(Meaning)> colourOf;
    /// For text on that colour.
    std::function<std::uint32_t(Meaning)> inkOf;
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

/// One HTML file that loads nothing, and that can be read without its script. After the first chapter, a chart
/// is not drawn again, except under a section's heading. What is empty is left out.
std::string writePage(const PageContent& content, const PageStyle& style);

} // namespace npuscope
