#pragma once

#include "core/writers/office/deck_template.h"

/// Text in a layout's placeholders. Lengths are in points.
namespace npuscope::office {

struct SlotParagraph {
    std::string words;
    double size = 0;
    /// Whether it is the field that counts the slides.
    bool isSlideNumber = false;
};

double heightIn(const Slot& slot, const SlotParagraph& paragraph);
bool fitsIn(const Slot& slot, const std::vector<SlotParagraph>& paragraphs);
/// The largest size up to `largest` at which the words fit, and `smallest` if they never do.
double sizeIn(const Slot& slot, const std::string& words, double largest, double smallest);
/// Elided if they do not fit at that size.
SlotParagraph fittedIn(const Slot& slot, const std::string& words, double size);

/// `id` is from 2 to 9, and differs between a slide's slots.
std::string slotXml(const Slot& slot, int id, std::string_view name, const std::vector<SlotParagraph>& paragraphs);

} // namespace npuscope::office
