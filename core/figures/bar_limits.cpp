#include "core/figures/bar_limits.h"

#include <algorithm>
#include <numeric>

namespace npuscope {

std::vector<bool> amongHighest(const std::vector<double>& scores, std::size_t most)
{
    std::vector<std::size_t> ranked(scores.size());
    std::iota(ranked.begin(), ranked.end(), 0);
    std::ranges::stable_sort(ranked, std::greater(), [&](std::size_t index) { return scores[index]; });
    std::vector<bool> isAmong(scores.size());
    for (std::size_t rank = 0; rank < std::min(most, ranked.size()); ++rank)
        isAmong[ranked[rank]] = true;
    return isAmong;
}

std::vector<std::size_t> keepHighestRows(std::vector<BarRow>& rows, const std::vector<double>& scores, std::size_t most)
{
    const auto isKept = amongHighest(scores, most);
    std::vector<BarRow> kept;
    std::vector<std::size_t> others;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        if (isKept[index])
            kept.push_back(std::move(rows[index]));
        else
            others.push_back(index);
    }
    rows = std::move(kept);
    return others;
}

double barLength(const BarRow& row, bool sideBySide)
{
    double length = 0;
    for (const auto& segment : row.segments)
        length = sideBySide ? std::max(length, segment.value) : length + segment.value;
    return length;
}

std::string describeRange(const std::vector<double>& values, std::string (*format)(double))
{
    const auto [lowest, highest] = std::ranges::minmax(values);
    if (format(lowest) == format(highest))
        return format(lowest);
    return format(lowest) + " to " + format(highest);
}

void addRestRow(std::vector<BarRow>& rows, BarRow rest)
{
    constexpr double mostOverLongest = 1.5;
    double longest = 0;
    for (const auto& row : rows)
        longest = std::max(longest, barLength(row));
    if (longest > 0 && barLength(rest) > mostOverLongest * longest) {
        rest.segments.clear();
        rest.endLabel += " together, not drawn";
    }
    rows.push_back(std::move(rest));
}

double columnHeight(const StripChart::Column& column)
{
    return std::accumulate(column.values.begin(), column.values.end(), 0.0);
}

double stripTop(const StripChart& chart)
{
    std::vector<double> heights;
    std::ranges::transform(chart.columns, std::back_inserter(heights), columnHeight);
    std::ranges::sort(heights);
    return 1.1 * std::max(1.15 * chart.budget.value, std::min(heights.back(), 4 * heights[heights.size() / 2]));
}

} // namespace npuscope
