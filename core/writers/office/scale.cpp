#include "core/writers/office/scale.h"

#include <algorithm>
#include <cmath>

namespace npuscope::office {

int Scale::decimals() const
{
    return std::clamp(static_cast<int>(std::ceil(-std::log10(step) - 1e-9)), 0, 12);
}

Scale scaleFor(double lowest, double highest, double ticks, std::string title, double leastStep)
{
    if (!std::isfinite(highest - lowest))
        lowest = highest = 0;
    if (highest - lowest <= 1e-9 * std::abs(lowest))
        highest = lowest + (lowest == 0 ? 1 : 0.1 * std::abs(lowest));
    const double rough = std::max(highest - lowest, 1e-12) / std::max(ticks, 1.0);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double lead = rough / power;
    const double step = std::max(leastStep, power * (lead > 6.5 ? 10 : lead > 2.7 ? 5 : lead > 1.3 ? 2 : 1));
    return {step * std::floor(lowest / step), highest, step, std::move(title)};
}

} // namespace npuscope::office
