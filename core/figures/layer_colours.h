#pragma once

#include "core/figures/figure.h"

namespace npuscope {

enum class FlameColour { Kind, Placement, Efficiency };

Meaning meaningOf(const Layer& layer, FlameColour colour);
/// Every meaning that a colouring can give, in the legend's order.
std::vector<LegendEntry> legendOf(FlameColour colour);

} // namespace npuscope
