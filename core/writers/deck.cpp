#include "core/writers/deck.h"

#include "core/text/strings.h"
#include "core/writers/story/arrangement.h"
#include "core/writers/story/pages.h"

#include <algorithm>

namespace npuscope {
namespace {

story::Pages storyOf(const story::Scope& scope)
{
    auto pages = story::storyPages(scope);
    story::arrange(pages, scope.report.deck);
    return pages;
}

story::Pages chosenSections(const Report& report)
{
    const auto& ids = story::sectionIds();
    for (const auto& id : report.sections) {
        if (std::ranges::count(ids, id) == 0)
            throw BadInput("unknown-slide", "There are no slides called \"" + id + "\".",
                           "Choose from " + joined(ids, ", ") + ".");
    }
    const auto scope = story::scopeOf(report);
    auto pages = report.isBrief ? story::storyPages(scope) : story::sectionPages(scope);
    std::erase_if(pages, [&](const DeckPage& page) { return std::ranges::count(report.sections, page.section) == 0; });
    return pages;
}

story::Pages pagesToShow(const Report& report)
{
    if (!report.sections.empty())
        return chosenSections(report);
    auto pages = report.isBrief ? storyOf(story::scopeOf(report)) : composeDeck(report);
    std::erase_if(pages, [](const DeckPage& page) { return page.isDropped; });
    if (!pages.empty() && pages.back().id == story::appendixId)
        pages.pop_back();
    return pages;
}

} // namespace

std::vector<DeckPage> composeDeck(const Report& report)
{
    const auto scope = story::scopeOf(report);
    auto pages = storyOf(scope);
    auto appendix = story::appendixPages(scope, pages);
    story::arrange(appendix, report.deck);
    story::append(pages, std::move(appendix));
    return pages;
}

std::vector<Slide> slidesOf(const Report& report)
{
    auto pages = pagesToShow(report);
    if (pages.empty())
        throw BadInput("nothing-to-draw", "The results have nothing for those slides.", "Choose others.");
    std::vector<Slide> slides;
    slides.reserve(pages.size());
    for (auto& page : pages)
        slides.push_back(std::move(page.slide));
    return slides;
}

std::vector<DeckPage> presentedPages(const Report& report)
{
    const auto scope = story::scopeOf(report);
    auto pages = story::storyPages(scope, story::WhatIfPage::Always);
    story::arrange(pages, report.deck);
    std::erase_if(pages, [](const DeckPage& page) { return page.isDropped || page.id == story::coverId; });
    return pages.empty() ? story::verdictPages(scope, story::planFor(scope)) : pages;
}

Report scopedReport(const Report& report)
{
    return story::scopeOf(report).report;
}

} // namespace npuscope
