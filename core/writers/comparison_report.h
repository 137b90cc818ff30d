#pragma once

#include "core/analysis/compare/comparison_gate.h"

namespace npuscope {

struct ComparisonReport {
    PairedRuns runs;
    /// The gate's limit in per cent, if there is a gate.
    std::optional<double> failOver;
    /// Why the gate failed; empty when it passed.
    std::vector<std::string> failures;
};

std::string writeComparisonText(const ComparisonReport& report);
std::string writeComparisonMarkdown(const ComparisonReport& report);
/// Schema 1; see docs/comparing.md.
std::string writeComparisonJson(const ComparisonReport& report);

} // namespace npuscope
