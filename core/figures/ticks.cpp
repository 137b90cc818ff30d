#include "core/figures/ticks.h"

#include <algorithm>
#include <cmath>

namespace npuscope {

int decimalsFor(double step)
{
    return std::max(0, static_cast<int>(-std::floor(std::log10(step) + 1e-9)));
}

double tickStep(double range, double count)
{
    const double rough = std::max(range, 1e-12) / std::max(count, 1.0);
    const double power = std::pow(10, std::floor(std::log10(rough)));
    const double lead = rough / power;
    if (lead > 6.5)
        return 10 * power;
    if (lead > 2.7)
        return 5 * power;
    return lead > 1.3 ? 2 * power : power;
}

} // namespace npuscope
