#pragma once

#include "core/writers/story/scope.h"

namespace npuscope::story {

struct Step {
    /// As in "Speed up decode_boxes".
    std::string action;
    std::string how;
    Advice advice;
};

/// Its price is that of a model which was changed without being trained.
bool isForTimingOnly(const Step& step);

/// What to do next. Each step saves time in a part that no other step touches, so that their gains can be added.
struct Plan {
    /// Largest gain first.
    std::vector<Step> steps;
    /// Savings that overlap with a step's, or that there is no room for.
    std::vector<Advice> others;

    Value gain() const;
    /// "up to 12.3 ms", or "12.3 ms" where every step was tried.
    std::string describeGain() const;
};

Plan planFor(const Scope& scope);

} // namespace npuscope::story
