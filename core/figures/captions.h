#pragma once

#include "core/analysis/advice/advice.h"
#include "core/figures/figure.h"
#include "core/run/metric_definitions.h"

/// Wording that figures and tables share.
namespace npuscope {

/// "i.MX 93 · BSP 6.6.36 · TFLite 2.16.2 · NPU 1 GHz"
std::string describeBoard(const BoardInfo& board, const RuntimeInfo& runtime);

/// Board, runtime, run count and origin of the results, said once where they agree.
std::string footerFor(const Results& results);

/// The warning that every view of these results' counts must carry, or nothing.
std::string counterWarning(const Results& results);

/// The result's target where that sets it apart from others, with its NPU where only that does; otherwise empty.
std::string distinguishingTarget(const Result& result, const Results& among);

/// What AXI1 leads to, if that is the same for all the results' NPUs.
ExternalMemory commonMemory(const Results& results);

Meaning meaningOf(Placement placement);

/// The legend's words for what timeSegments gives.
std::map<Meaning, std::string> timeLabels();

/// The model's name, with its target where the results come from more than one, and its status unless complete.
std::string rowLabel(const Result& result, const Results& among);

/// "NPU time: 1.325 ms (measured, clock assumed)"
std::string describeMetric(const Metric& metric);

/// "up to 1.71 ms", or nothing.
std::string describeGain(const Value& milliseconds);
/// Without "up to" for a price.
std::string describeGain(const Advice& advice);

BarSegment segmentOf(const Metrics& metrics, MetricName name, Meaning meaning, std::string label);

/// A model's time as NPU and host where both are known, and otherwise in one piece.
std::vector<BarSegment> timeSegments(const Metrics& metrics, MetricName totalName, Placement placement);

/// An entry for each meaning in the rows, and one for hatching if there is any.
std::vector<LegendEntry> legendFor(const std::vector<BarRow>& rows, const std::map<Meaning, std::string>& labels);

/// "a camera", "a file" or "an unknown source".
std::string describeFrameSource(const std::string& source);

} // namespace npuscope
