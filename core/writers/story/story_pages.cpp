#include "core/writers/story/pages.h"

#include <algorithm>

namespace npuscope::story {

std::string pageId(const std::string& chart, const Result& result)
{
    return chart + ": " + result.name + " on " + result.target;
}

Pages chartPage(std::string id, std::string section, Figure figure)
{
    if (figure.isEmpty())
        return {};
    return {{std::move(id), std::move(section), {std::move(figure)}}};
}

void append(Pages& pages, Pages more)
{
    std::ranges::move(more, std::back_inserter(pages));
}

Pages storyPages(const Scope& scope, WhatIfPage whatIf)
{
    constexpr std::size_t mostPages = 8;
    const auto plan = planFor(scope);
    auto pages = coverPages(scope);
    append(pages, verdictPages(scope, plan));
    for (const auto make : {framePages, beforeAfterPages, modelsPages, insidePages})
        append(pages, make(scope));
    append(pages, planPages(scope, plan));
    const auto& report = scope.report;
    const bool isGain =
        report.frame && report.whatIf && (report.frame->wholeTime() - report.whatIf->wholeTime()).orZero() > 0;
    if (whatIf == WhatIfPage::Always || (isGain && pages.size() + 1 < mostPages))
        append(pages, whatIfPages(scope));
    append(pages, methodPages(scope, plan));
    for (auto& page : pages)
        moveJargonToNotes(page.slide);
    return pages;
}

} // namespace npuscope::story
