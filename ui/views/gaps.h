#pragma once

#include "ui/views/next_steps.h"

namespace npuscope {

/// What stands in for a page that has no data: why, and the buttons that get some.
struct PageGap {
    std::string title;
    std::string text;
    NextSteps steps;
    /// The nearest thing that the results do have, if any.
    Figure instead;
};

/// Nothing when the page has something to show.
std::optional<PageGap> gapIn(ViewKind page, const Library& library, const Bench& bench, const StepMaker& steps);

} // namespace npuscope
