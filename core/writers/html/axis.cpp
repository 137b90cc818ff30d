#include "core/writers/html/axis.h"

#include "core/figures/ticks.h"
#include "core/text/numbers.h"
#include "core/writers/html/markup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace npuscope::html {

Axis Axis::linear(double lowest, double highest, double leastStep)
{
    constexpr int mostTicks = 12;
    Axis axis;
    axis.m_lowest = std::isfinite(lowest) ? lowest : 0;
    axis.m_highest = std::isfinite(highest) && highest > axis.m_lowest ? highest : axis.m_lowest + 1;
    const double step = std::max(leastStep, tickStep(axis.m_highest - axis.m_lowest, 4));
    for (int index = 0; index < mostTicks; ++index) {
        const double value = step * (std::ceil(axis.m_lowest / step) + index);
        if (value <= axis.m_highest)
            axis.m_ticks.emplace_back(value,
                                      step >= 1e4 ? formatCompact(value) : formatNumber(value, decimalsFor(step)));
    }
    return axis;
}

Axis Axis::logarithmic(double lowest, double highest)
{
    const auto decadeOf = [](double value) {
        return static_cast<int>(std::floor(std::log10(value > 1e-12 ? std::min(value, 1e12) : 1e-12)));
    };
    const int first = decadeOf(lowest / 1.2);
    const int last = std::max(first, decadeOf(highest * 1.2)) + 1;
    Axis axis;
    axis.m_isLogarithmic = true;
    axis.m_lowest = std::pow(10, first);
    axis.m_highest = std::pow(10, last);
    for (int decade = first; decade <= last; ++decade)
        axis.m_ticks.emplace_back(std::pow(10, decade), formatNumber(std::pow(10, decade), std::max(0, -decade)));
    return axis;
}

double Axis::fractionOf(double value) const
{
    if (m_isLogarithmic)
        return std::log(value / m_lowest) / std::log(m_highest / m_lowest);
    return (value - m_lowest) / (m_highest - m_lowest);
}

std::string Axis::placeOf(double value) const
{
    return percent(fractionOf(value));
}

std::string Axis::labels() const
{
    std::string markup;
    for (const auto& [value, label] : m_ticks)
        markup += fmt::format(R"(<span style="--at:{}">{}</span>)", placeOf(value), label);
    return markup;
}

std::string Axis::grid(std::string_view className) const
{
    std::string markup;
    for (const auto& tick : m_ticks)
        markup += fmt::format(R"(<i class="{}" style="--at:{}"></i>)", className, placeOf(tick.first));
    return markup;
}

} // namespace npuscope::html
