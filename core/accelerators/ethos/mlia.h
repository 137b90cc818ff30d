#pragma once

#include "core/events/event.h"
#include "core/run/layer.h"

/// Arm's ML Inference Advisor: its standardized output from 1.0.0 on, and the report of 0.8.
namespace npuscope {

struct Run;

bool looksLikeMlia(std::string_view text);
/// True of some piece of every text that looks like it.
bool mayHoldMlia(std::string_view piece);

/// One run for each performance result, which carries the document's compatibility results too. Throws BadInput.
std::vector<std::vector<Event>> importMlia(const std::string& fileName, const std::string& text);

/// Reads the result that an `mlia` event points at into the run.
void foldMlia(Run& run, const Event& event);

// The parts of a result.
Metrics readMliaMetrics(const Json& metrics, Origin origin);
/// Each entity once, with its breakdowns rolled up, and no entity together with its ancestors.
std::vector<Layer> readMliaLayers(const Json& result, Origin origin);
std::vector<CpuOperator> readMliaChecks(const Json& result);
/// The report of 0.8 in the shape of a standardized document.
Json standardizeLegacyMlia(const Json& report);

} // namespace npuscope
