#pragma once

#include "core/analysis/compare/prediction_checks.h"
#include "core/figures/table.h"

namespace npuscope {

/// How far the predictions were from the boards, in a sentence or two. Empty without checks.
std::string describePredictionChecks(const std::vector<PredictionCheck>& checks);

/// A row for each check.
Table predictionChecksTable(const std::vector<PredictionCheck>& checks);

/// "2.14 to 3.90", or "from 3.93" for a floor.
Cell predictedRangeCell(const Metrics& metrics);

/// The run's one time, after ≥ if that is a floor.
Cell headlineCell(const Result& result);

} // namespace npuscope
