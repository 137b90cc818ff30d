#include "core/text/numbers.h"

#include <fmt/format.h>

#include <cmath>

namespace npuscope {

std::string formatNumber(double value, int decimals)
{
    auto text = fmt::format("{:.{}f}", std::abs(value), decimals);
    for (auto end = std::min(text.find('.'), text.size()); end > 3; end -= 3)
        text.insert(end - 3, ",");
    const bool roundsToZero = text.find_first_not_of("0.") == std::string::npos;
    return value < 0 && !roundsToZero ? "-" + text : text;
}

std::string formatSigned(double value, int decimals)
{
    const auto text = formatNumber(value, decimals);
    return value > 0 && text.find_first_not_of("0.") != std::string::npos ? "+" + text : text;
}

std::string formatBrief(double value)
{
    const double size = std::abs(value);
    if (size == 0 || size >= 99.95)
        return formatNumber(value);
    if (size >= 9.995)
        return formatNumber(value, 1);
    if (size >= 0.9995)
        return formatNumber(value, 2);
    return formatNumber(value, size >= 0.001 ? 3 : 4);
}

std::string formatCompact(double value)
{
    const double size = std::abs(value);
    if (size >= 999.5e6)
        return formatBrief(value / 1e9) + " G";
    if (size >= 999.5e3)
        return formatBrief(value / 1e6) + " M";
    return size >= 999.5 ? formatBrief(value / 1e3) + " k" : formatNumber(value);
}

std::string formatBytes(double bytes)
{
    return formatCompact(bytes) + (std::abs(bytes) >= 999.5 ? "B" : " B");
}

std::string formatFrequency(double hertz)
{
    return hertz >= 999.95e6 ? fmt::format("{:.4g} GHz", hertz / 1e9) : fmt::format("{:.4g} MHz", hertz / 1e6);
}

std::string formatCounted(std::size_t count, std::string_view noun)
{
    return fmt::format("{} {}{}", formatNumber(static_cast<double>(count)), noun, count == 1 ? "" : "s");
}

} // namespace npuscope
