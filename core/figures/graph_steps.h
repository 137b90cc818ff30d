#pragma once

#include "core/figures/graph_chart.h"

namespace npuscope {

/// Fills the chart's steps from its items and links, and finds its blocks. Each branch and each group stays together.
void arrangeSteps(GraphChart& chart);

} // namespace npuscope
