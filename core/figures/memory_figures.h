#pragma once

#include "core/figures/figure.h"

namespace npuscope {

/// The results that have both ports' reads, and so appear in these figures.
Results withMemoryReads(Results results);

/// Bytes and beats read from SRAM (AXI0) and DDR (AXI1), per model.
Figure trafficFigure(const Results& results);
/// AXI0 / AXI1 per model, with a line at 1.
Figure axiRatioFigure(const Results& results);

/// A C7x has no counters of its own, so its figures show the traffic of the whole system.
Results withSystemDdr(Results results);
Figure systemDdrFigure(const Results& results);
/// `result` may be null.
Figure layerDdrFigure(const ResultPtr& result);

} // namespace npuscope
