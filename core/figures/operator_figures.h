#pragma once

#include "core/figures/figure.h"
#include "core/figures/table.h"

/// A model's time by operator type.
namespace npuscope {

/// `result` may be null.
Figure operatorsFigure(const ResultPtr& result);

/// Keyed by type, heaviest first, and then what belongs to no type.
Table operatorsTable(const Result& result);

} // namespace npuscope
