#pragma once

#include "core/figures/figure.h"

namespace npuscope {

/// Each model's time per inference, split into NPU and host.
Figure modelsFigure(const Results& results);

// One run's samples, in order and as a distribution. `result` may be null.
Figure samplesFigure(const ResultPtr& result);
Figure histogramFigure(const ResultPtr& result);

} // namespace npuscope
