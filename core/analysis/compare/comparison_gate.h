#pragma once

#include "core/analysis/compare/comparison.h"

namespace npuscope {

struct PairedRuns {
    /// Those with one baseline are together.
    std::vector<Comparison> comparisons;
    /// The names of the baseline's models that a candidate set lacks, and of the reverse.
    std::vector<std::string> missing;
    std::vector<std::string> added;
};

/// Pairs each model's latest run in `baselines` with its latest in each set of candidates. Two single runs are
/// paired whatever the names.
PairedRuns pairRuns(const Results& baselines, const std::vector<Results>& candidateSets);

/// A sentence for each candidate that is missing, failed, cannot be compared, or is slower by more than `percent`:
/// clearly so, where the spread is known.
std::vector<std::string> gateFailures(const PairedRuns& runs, double percent);

} // namespace npuscope
