#include "core/writers/office/scale.h"

#include "core/figures/ticks.h"

#include <algorithm>
#include <cmath>

namespace npuscope::office {

int Scale::decimals() const
{
    return decimalsFor(step);
}

Scale scaleFor(double lowest, double highest, double ticks, std::string title, double leastStep)
{
    if (!std::isfinite(highest - lowest))
        lowest = highest = 0;
    if (highest - lowest <= 1e-9 * std::abs(lowest))
        highest = lowest + (lowest == 0 ? 1 : 0.1 * std::abs(lowest));
    const double step = std::max(leastStep, tickStep(highest - lowest, ticks));
    return {step * std::floor(lowest / step), highest, step, std::move(title)};
}

} // namespace npuscope::office
