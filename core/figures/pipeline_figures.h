#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"

namespace npuscope {

/// The work of each streaming thread per frame, against the frame period.
Figure threadsFigure(const ResultPtr& result);
/// The rate at which buffers leave each pad, against the source's nominal rate.
Figure pacingFigure(const ResultPtr& result);
/// Has no rows unless the result is of a pipeline. `results` may hold runs of the models that its elements run.
Table elementsTable(const Result& result, const Results& results = {});

} // namespace npuscope
