#pragma once

#include "core/figures/table.h"

/// What the tables of models, layers and frames word alike.
namespace npuscope {

Column npuPartColumn();
Column hostPartColumn();
Column limitColumn();

/// Blank for a value that is unavailable.
Cell originCell(const Value& value);

} // namespace npuscope
