#pragma once

#include "core/figures/slide.h"
#include "core/writers/report.h"

namespace npuscope {

struct DeckSection {
    std::string id;
    std::string label;
    /// None where the report has nothing for it.
    std::vector<Slide> slides;
};

/// Every section, in the deck's order.
std::vector<DeckSection> composeDeck(const Report& report);

/// The slides of the sections that `report.sections` names, or of all. Throws BadInput for an unknown name, or when
/// no slide is left.
std::vector<Slide> slidesOf(const Report& report);

/// The top findings, as a slide.
Slide summarySlide(const Report& report);

/// The same report as text with tables. Charts become tables of their figures.
std::string writeMarkdown(const Report& report);

/// Every table of the report, as a workbook.
std::string writeWorkbook(const Report& report);

} // namespace npuscope
