#pragma once

#include "core/writers/report.h"

namespace npuscope::story {

/// What a deck is about, and what it leaves out.
struct Scope {
    /// With only the runs that count, and the advice on those.
    Report report;
    /// Each model's latest run with a time on each target, slowest first. Variants are no models of their own.
    Results models;
    /// Those of `models`, the one that matters most first.
    std::vector<std::string> targets;
    Results failed;
    std::vector<std::string> targetsLeftOut;
    std::size_t modelsLeftOut = 0;

    /// Null unless the frame has a length, or parts that add up to one.
    const FrameTime* frame() const;
    /// The latest one with a rate, if no frame tells the story; otherwise null.
    ResultPtr pipeline() const;
    double targetFps() const;
    Results modelsOn(const std::string& target) const;
    /// The report's runs without the variants'.
    Results originals() const;
};

Scope scopeOf(const Report& report);

} // namespace npuscope::story
