#pragma once

#include "core/analysis/compare/comparison.h"
#include "core/writers/deck.h"
#include "core/writers/story/plan.h"
#include "core/writers/story/wording.h"

/// The pages of a deck. Each function gives none where the results have nothing for it.
namespace npuscope::story {

using Pages = std::vector<DeckPage>;

constexpr const char* coverId = "cover";
constexpr const char* verdictId = "verdict";
constexpr const char* appendixId = "appendix";

enum class WhatIfPage { IfThereIsRoom, Always };

/// The brief deck: eight pages at most, unless the what-if is insisted on.
Pages storyPages(const Scope& scope, WhatIfPage whatIf = WhatIfPage::IfThereIsRoom);

/// As `report --slides` takes them, in their order.
const std::vector<std::string>& sectionIds();
Pages sectionPages(const Scope& scope);
/// A title slide, and what the sections have beyond the story.
Pages appendixPages(const Scope& scope, const Pages& story);

// The story's pages.
Pages coverPages(const Scope& scope);
Pages verdictPages(const Scope& scope, const Plan& plan);
Pages framePages(const Scope& scope);
Pages beforeAfterPages(const Scope& scope);
Pages modelsPages(const Scope& scope);
Pages insidePages(const Scope& scope);
Pages whatIfPages(const Scope& scope);
Pages planPages(const Scope& scope, const Plan& plan);
Pages methodPages(const Scope& scope, const Plan& plan);

/// What the runs warn of.
Pages caveatPages(const Scope& scope);

enum class Standing { Met, MetOnAverage, Missed, Unknown };

/// Against the target rate. It is unknown where only some of a frame's parts were timed, and they fit.
Standing standingOf(const Scope& scope);

/// The chosen trace against the pinned or the previous one.
std::optional<Comparison> traceComparison(const Scope& scope);
/// Against the pinned baseline: its own variants if it has any, and otherwise other models.
std::vector<Comparison> baselineComparisons(const Scope& scope);

/// The id of a page that shows one run.
std::string pageId(const std::string& chart, const Result& result);
Pages chartPage(std::string id, std::string section, Figure figure);
void append(Pages& pages, Pages more);

} // namespace npuscope::story
