#pragma once

#include "core/analysis/result.h"

/// The one time that stands for a run: its name, its parts, and what a share of the layers is of it.
namespace npuscope {

/// "mean", "predicted" or "NPU alone".
std::string_view headlineKind(const Result& result);
/// Whether it is predicted, and leaves out work whose time cannot be.
bool isHeadlineFloor(const Result& result);
/// "2.89 ms", or "≥ 5.31 ms" for a floor.
std::string briefHeadline(const Result& result);
/// The name of the headline's origin, except that a prediction is "predicted".
std::string_view headlineOriginName(const Result& result);

/// The NPU's and the host's part of a run's or a stage's headline: the predicted ones, where there are any.
MetricName npuPartName(const Metrics& metrics);
MetricName hostPartName(const Metrics& metrics);

/// Gives a stage or a pipeline's element the `bench_time` of its model's run, which may be null. That of an estimate is
/// the compiler's NPU time, and has the `predicted_wall_time` beside it.
void setTimeAlone(Metrics& metrics, const ResultPtr& alone);
/// Whichever of those two is that run's headline.
const Value& timeAlone(const Metrics& metrics);

/// How much of the headline goes to layers that have that share, in %. A compiler's layers and an NPU's own are shares
/// of the NPU's part alone.
Value timeOfShare(const Result& result, const Value& share);

/// What the layers' times are of, with the headline and the cost of observing, for a chart's subtitle.
std::string describeLayerTimes(const Result& result);

/// As limitName(), but a DDR limit that only the compiler claims says so.
std::string describeLimit(const Result& result, Limit limit);

} // namespace npuscope
