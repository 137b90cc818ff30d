#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// Predicts an inference's wall time on an i.MX 93 from Vela's figures; docs/metrics.md gives the method.
///
/// An estimate gets all the `predicted_` metrics, or the reason why it has none. A measurement on a board gets the
/// wall time with its low and high, if Vela compiled its model on the way. The result must have its NPU time already.
void addPrediction(Result& result, const Run& run);

} // namespace npuscope
