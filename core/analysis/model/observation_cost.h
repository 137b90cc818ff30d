#pragma once

#include "core/analysis/result.h"

namespace npuscope {

/// Nodes are timed in a pass of their own, which seldom takes just as long as the headline. This makes the layers parts
/// of the headline, keeps them as they were in `observedLayers`, and sets `observation_cost`.
///
/// What the pass took longer comes off the parts that the host timed, in proportion, since the NPU's cycles were
/// counted without it. What it took less goes to the model's remainder.
void fitLayersToHeadline(Result& result);

} // namespace npuscope
