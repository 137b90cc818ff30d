#pragma once

#include "core/analysis/compare/comparison.h"

/// Wording that the comparison's figures, tables and reports share.
namespace npuscope {

/// "+12.5 %", or "—".
std::string briefPercent(const Value& percent);
/// "+8.1 to +16.9 %", or "—".
std::string briefInterval(const Change& change);

/// Each baseline once, followed by its candidates.
Results comparedRuns(const std::vector<Comparison>& comparisons);
/// The model's name, with its board or its time of day (UTC) where that tells it from the others with its lever.
std::string runName(const Result& result, const Results& among);
/// Likewise with its lever.
std::string variantName(const Result& result, const Results& among);

/// "detector (int8 head) is faster: 12.5 % less time than the baseline"
std::string describeVerdict(const Comparison& comparison);
/// The times, the delta and its interval, or why there is none.
std::string describeDelta(const Comparison& comparison);

/// The verdict or the gate rests on another statistic than the headline, such as the median.
bool isJudgedByAnotherTime(const Comparison& comparison);
/// The change in the NPU's cycles, with its range and verdict; empty where they are not judged.
std::string describeCycles(const Comparison& comparison);

} // namespace npuscope
