#pragma once

#include "core/analysis/application/frame.h"

namespace npuscope {

/// A variant's run, and what its change is worth.
struct PricedVariant {
    ResultPtr run;
    Variant variant;
    /// The original's time and its own, in ms.
    Value before;
    Value after;
    /// `saved_time` and `saved_share`, and with a frame `saved_frame_time`. They are negative for a slower variant, and
    /// unavailable with the reason for one that is not ranked.
    Metrics savings;
    /// It was measured, and the difference lies within the spread of the times.
    bool isWithinNoise = false;

    const Value& saving() const { return savings[metric::savedTime]; }
};

/// The changes that were tried on one model for one target.
struct Tuning {
    ResultPtr original;
    /// The latest of each change: the largest saving first, and those without a rank last.
    std::vector<PricedVariant> variants;
    std::vector<RefusedChange> refused;

    /// Whether a change of that kind was made or refused.
    bool hasTried(std::string_view id) const;
};

/// The hash of the file as the user gave it, before any compiling; empty if that is not known.
std::string sourceHashOf(const Result& result);

/// One for each model and target that has variants or refusals among `results`, the largest saving first.
std::vector<Tuning> tuningsOf(const Results& results, const FrameTime* frame = nullptr);

/// The one that is about the same file as `run`, which may be a variant's, on its target if there is such a one.
const Tuning* tuningFor(const Result& run, const std::vector<Tuning>& tunings);

/// What saving `share` per cent of a model's time, or `time` a call, takes off the frame. It is never more than that
/// share of what the model takes there.
Value savingInFrame(const FrameTime& frame, const std::string& model, const Value& time, const Value& share);

} // namespace npuscope
