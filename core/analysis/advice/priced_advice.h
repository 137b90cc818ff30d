#pragma once

#include "core/analysis/advice/advice.h"
#include "core/analysis/compare/tuning.h"

namespace npuscope {

/// Whether `tune` can make variants of the run's model.
bool isTunable(const Result& result);

/// The tuning whose prices hold for that run, or null. Those from a CPU say nothing of an NPU, nor the reverse.
const Tuning* pricesFor(const Result& result, const std::vector<Tuning>& tunings);

/// `list`, which is on one model, with what its variants save in place of general advice, and with offers of what has
/// not been tried. `tuning` and `frame` may be null.
std::vector<Advice> withPrices(std::vector<Advice> list, const Result& result, const Tuning* tuning,
                               const FrameTime* frame);

} // namespace npuscope
