#pragma once

#include "core/figures/slide.h"
#include "core/writers/report.h"

namespace npuscope {

/// A slide with its place in the deck.
struct DeckPage {
    /// The same whenever the deck is made again.
    std::string id;
    /// As `report --slides` takes it.
    std::string section;
    Slide slide;
    bool isAppendix = false;
    bool isDropped = false;
    /// What an edit of its title would record; `text` is empty.
    EditedTitle unedited;
    /// A title that the user wrote for other results, and that the slide therefore does not have.
    std::string staleTitle;
};

/// The story and then the appendix, in the user's order and with the user's titles. Dropped pages are only marked.
std::vector<DeckPage> composeDeck(const Report& report);

/// The brief or the full deck, or the sections that `report.sections` names. Throws BadInput for an unknown name, or
/// when no slide is left.
std::vector<Slide> slidesOf(const Report& report);

/// The brief deck without its title slide, and with the what-if. It is never empty.
std::vector<DeckPage> presentedPages(const Report& report);

/// The report cut down to what its deck is about: the ticked models on the chosen targets, and the chosen trace.
Report scopedReport(const Report& report);

/// Those that the report has models' or pipelines' results from.
std::vector<std::string> targetsOf(const Report& report);
/// The user's choice. Without one, this computer counts only if it gives the frame or nothing else has a time.
std::vector<std::string> chosenTargets(const Report& report);

/// The same report as text with tables. Charts become tables of their figures.
std::string writeMarkdown(const Report& report);

/// Every table of the report, as a workbook.
std::string writeWorkbook(const Report& report);

} // namespace npuscope
