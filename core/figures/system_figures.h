#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"

namespace npuscope {

std::string systemKindName(SystemSeries::Kind kind);
std::string systemUnit(SystemSeries::Kind kind);

/// All of a run's series of one kind, over time. `result` may be null.
Figure systemFigure(const ResultPtr& result, SystemSeries::Kind kind);

/// Mean, lowest and highest of every series.
Table systemTable(const Result& result);

} // namespace npuscope
