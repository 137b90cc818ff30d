#pragma once

#include "core/writers/office/drawing.h"
#include "core/writers/office/package.h"
#include "core/writers/office/pptx.h"

/// What all slides share: the presentation, its theme, its master and its one layout.
namespace npuscope::office {

inline constexpr Box titleBox{44, 20, 872, 56};
inline constexpr Font titleFont{28, true};
/// Three lines high; its text stands on its lower edge.
inline constexpr Box footerBox{44, 486, 826, 36};
inline constexpr Font footerFont{10};

std::string slidePartName(std::size_t number);

/// The presentation comes first.
std::vector<Part> sharedParts(std::size_t slideCount, const DeckStyle& style);

/// `shapes` between the placeholders for the title and for the footer and the slide's number.
Part slidePart(std::size_t number, const Text& title, const std::string& shapes, const std::string& footer);

} // namespace npuscope::office
