#pragma once

#include "core/figures/figure.h"

namespace npuscope {

/// The share of the NPU's cycles lost to each counted cause of stalls. `result` may be null, here and below.
Figure stallsFigure(const ResultPtr& result);

/// An estimate gives way to a measurement of the same model.
/// MACs a cycle against MACs a DDR byte, under the chip's two limits: all the models, and the layers of one.
Figure rooflineFigure(const Results& results, const ResultPtr& withLayers);

/// The layers on which Vela's estimate and the measurement disagree most.
Figure estimateFigure(const ResultPtr& result);

/// Indexes of the layers that have both an estimate and a measurement, largest difference in cycles first.
std::vector<std::size_t> rankDisagreements(const Result& result);

} // namespace npuscope
