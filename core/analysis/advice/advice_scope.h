#pragma once

#include "core/analysis/advice/advice.h"

/// Advice on a part of the results, and advice that repeats.
namespace npuscope {

/// Of `list`, what is about the frame or about a model's run in it.
std::vector<Advice> adviceOnFrameAndItsModels(std::vector<Advice> list, const std::optional<FrameTime>& frame);

/// The advice on the selected runs, which mentions no other model. The trace that gives the frame stands for all
/// of the frame. `all` is the advice on `results`.
std::vector<Advice> adviseOnSelection(const Results& selection, const Results& results,
                                      const std::optional<FrameTime>& frame, const std::vector<Advice>& all);

struct MergedAdvice {
    Advice first;
    /// The same finding on other models.
    std::vector<Advice> repeats;
};

/// Keeps the order of the first of each kind. `results` has the runs that the advice names.
std::vector<MergedAdvice> mergeRepeats(const std::vector<Advice>& list, const Results& results);

} // namespace npuscope
