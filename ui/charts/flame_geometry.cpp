#include "ui/charts/flame_geometry.h"

#include <algorithm>

namespace npuscope {

std::vector<FlameBlock> flameBlocks(const std::vector<FlameSpan>& row, Interval view, double pixels)
{
    constexpr double narrowestPixels = 3;
    if (view.length() <= 0 || pixels <= 0)
        return {};
    const double scale = pixels / view.length();
    const double narrowest = narrowestPixels / scale;
    const auto pixelOf = [&](double position) { return std::clamp((position - view.start) * scale, 0.0, pixels); };

    std::vector<FlameBlock> blocks;
    auto span = std::ranges::upper_bound(row, view.start, {}, &FlameSpan::end);
    while (span != row.end() && span->start < view.end) {
        // All that end within the next few pixels fold into one block, so their time stays visible.
        const auto next = std::ranges::upper_bound(span + 1, row.end(), span->start + narrowest, {}, &FlameSpan::end);
        blocks.push_back({pixelOf(span->start), pixelOf((next - 1)->end), static_cast<std::size_t>(span - row.begin()),
                          static_cast<std::size_t>(next - span)});
        span = next;
    }
    return blocks;
}

std::optional<std::size_t> spanAt(const std::vector<FlameSpan>& row, double position)
{
    const auto span = std::ranges::upper_bound(row, position, {}, &FlameSpan::end);
    return span != row.end() && span->start <= position ? std::optional(span - row.begin()) : std::nullopt;
}

} // namespace npuscope
