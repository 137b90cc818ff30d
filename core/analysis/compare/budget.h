#pragma once

#include "core/analysis/application/frame.h"

namespace npuscope {

/// A limit on a metric, for a CI job.
struct Budget {
    std::string metric;
    bool isUpperLimit = true;
    double limit = 0;
};

/// Reads "METRIC<=VALUE" or "METRIC>=VALUE". Throws BadInput.
Budget parseBudget(std::string_view text);

/// A sentence for each breach. A figure that is missing, or from a run that did not complete, is one.
std::vector<std::string> checkBudget(const Budget& budget, const Results& results,
                                     const std::optional<FrameTime>& frame);

} // namespace npuscope
