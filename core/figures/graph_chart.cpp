#include "core/figures/graph_chart.h"

#include "core/analysis/compare/layer_changes.h"
#include "core/text/numbers.h"

#include <algorithm>
#include <cmath>

namespace npuscope {

double GraphChart::weightOf(int item) const
{
    return std::abs(items[item].size.value_or(0) - items[item].before.value_or(0));
}

std::string GraphChart::sizeText(double size) const
{
    return (unit == "ms" ? formatBrief(size) : formatCompact(size)) + " " + unit;
}

std::string GraphChart::shareText(double size) const
{
    if (whole <= 0)
        return {};
    const double share = 100 * size / whole;
    return share > 0 && share < 0.05 ? "<0.1 %" : formatNumber(share, 1) + " %";
}

Meaning GraphChart::meaningOfChange(double before, double after) const
{
    const double least = std::max(before * leastLayerChangePercent, whole * leastShareOfModelPercent) / 100;
    if (std::abs(after - before) <= least)
        return Meaning::Cool;
    return after < before ? Meaning::Faster : Meaning::Slower;
}

} // namespace npuscope
