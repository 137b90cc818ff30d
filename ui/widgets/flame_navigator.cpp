#include "ui/widgets/flame_navigator.h"

#include "ui/charts/theme.h"

#include <QRegularExpression>

namespace npuscope {

void FlameNavigator::setChart(std::shared_ptr<const FlameChart> chart, bool keepsView)
{
    const bool wasZoomed = isZoomed();
    const bool hadSelection = m_selection.has_value();
    const auto item = hadSelection ? span(*m_selection).item : 0;
    m_chart = chart ? std::move(chart) : std::make_shared<FlameChart>();
    m_selection.reset();
    m_matches.clear();
    m_found.clear();
    moveTo(keepsView && wasZoomed ? m_view : whole());
    if (keepsView && hadSelection)
        selectItem(item);
    if (!keepsView) {
        m_earlier.clear();
        m_later.clear();
    }
}

void FlameNavigator::moveTo(Interval interval)
{
    constexpr double deepestZoom = 1e-9;
    const double extent = m_chart->extent();
    const double length = std::clamp(interval.length(), extent * deepestZoom, extent);
    const double start = std::clamp(interval.start, 0.0, extent - length);
    m_view = length > extent * (1 - deepestZoom) ? whole() : Interval{start, start + length};
}

void FlameNavigator::zoom(double factor, double anchor)
{
    moveTo({anchor - (anchor - m_view.start) / factor, anchor + (m_view.end - anchor) / factor});
}

void FlameNavigator::pan(double distance)
{
    moveTo({m_view.start + distance, m_view.end + distance});
}

void FlameNavigator::show(Interval interval)
{
    const auto before = m_view;
    moveTo(interval);
    if (m_view != before) {
        m_earlier.push_back(before);
        m_later.clear();
    }
}

void FlameNavigator::back()
{
    if (m_earlier.empty())
        return;
    m_later.push_back(m_view);
    moveTo(m_earlier.back());
    m_earlier.pop_back();
}

void FlameNavigator::forward()
{
    if (m_later.empty())
        return;
    m_earlier.push_back(m_view);
    moveTo(m_later.back());
    m_later.pop_back();
}

void FlameNavigator::select(std::optional<SpanPlace> place)
{
    m_selection = place;
}

void FlameNavigator::reveal(SpanPlace place)
{
    m_selection = place;
    if (const auto& target = span(place); target.end <= m_view.start || target.start >= m_view.end)
        pan((target.start + target.end - m_view.start - m_view.end) / 2);
}

void FlameNavigator::selectItem(std::uint32_t item)
{
    if (m_selection && span(*m_selection).item == item)
        return;
    m_selection.reset();
    for (std::size_t depth = 0; depth < m_chart->rows.size() && !m_selection; ++depth) {
        const auto& row = m_chart->rows[depth];
        if (const auto found = std::ranges::find(row, item, &FlameSpan::item); found != row.end())
            reveal({depth, static_cast<std::size_t>(found - row.begin())});
    }
}

void FlameNavigator::moveSelection(int across, int down)
{
    const auto& rows = m_chart->rows;
    if (!m_selection) {
        if (m_chart->extent() > 0)
            reveal({0, 0});
        return;
    }
    // Unsigned arithmetic takes a step before the first row or span past the last, so one test covers both ends.
    const auto depth = m_selection->depth + static_cast<std::size_t>(down);
    if (depth >= rows.size())
        return;
    const auto& current = span(*m_selection);
    auto index = m_selection->index + static_cast<std::size_t>(across);
    if (down != 0)
        index = static_cast<std::size_t>(std::ranges::upper_bound(rows[depth], current.start, {}, &FlameSpan::end)
                                         - rows[depth].begin());
    if (index < rows[depth].size() && (down == 0 || rows[depth][index].start < current.end))
        reveal({depth, index});
}

std::vector<SpanPlace> FlameNavigator::trail() const
{
    const auto inner = m_selection ? Interval{span(*m_selection).start, span(*m_selection).end} : m_view;
    const double slack = 1e-6 * inner.length();
    std::vector<SpanPlace> places;
    for (std::size_t depth = 0; depth < (m_selection ? m_selection->depth + 1 : m_chart->rows.size()); ++depth) {
        const auto index = spanAt(m_chart->rows[depth], inner.start + slack);
        if (!index || m_chart->rows[depth][*index].end < inner.end - slack)
            break;
        places.push_back({depth, *index});
    }
    return places;
}

bool FlameNavigator::search(const QString& text, bool isRegularExpression)
{
    m_matches.clear();
    m_found.clear();
    const QRegularExpression pattern(isRegularExpression ? text : QRegularExpression::escape(text),
                                     QRegularExpression::CaseInsensitiveOption);
    if (text.isEmpty() || !pattern.isValid())
        return pattern.isValid();
    const auto matches = [&](const std::string& name) { return !name.empty() && pattern.match(toQt(name)).hasMatch(); };
    for (const auto& item : m_chart->items)
        m_matches.push_back(matches(item.label) || matches(item.type) || matches(item.alias));
    findMatchingSpans();
    return true;
}

void FlameNavigator::highlight(const std::vector<int>& items)
{
    m_matches.assign(items.empty() ? 0 : m_chart->items.size(), false);
    m_found.clear();
    if (items.empty())
        return;
    for (const int item : items) {
        if (item < std::ssize(m_matches))
            m_matches[item] = true;
    }
    findMatchingSpans();
}

void FlameNavigator::findMatchingSpans()
{
    for (std::size_t depth = 0; depth < m_chart->rows.size(); ++depth) {
        for (std::size_t index = 0; index < m_chart->rows[depth].size(); ++index) {
            if (m_matches[m_chart->rows[depth][index].item])
                m_found.push_back({depth, index});
        }
    }
    std::ranges::stable_sort(m_found, {}, [&](SpanPlace place) { return span(place).start; });
}

double FlameNavigator::matchedShare() const
{
    double covered = 0;
    double reach = 0;
    for (const auto place : m_found) {
        covered += std::max(0.0, span(place).end - std::max(reach, span(place).start));
        reach = std::max(reach, span(place).end);
    }
    return m_found.empty() ? 0 : covered / m_chart->extent();
}

void FlameNavigator::selectNextMatch(int direction)
{
    if (m_found.empty())
        return;
    const auto count = std::ssize(m_found);
    const auto current = m_selection ? std::ranges::find(m_found, *m_selection) - m_found.begin() : count;
    if (current == count)
        reveal(direction > 0 ? m_found.front() : m_found.back());
    else
        reveal(m_found[(current + direction + count) % count]);
}

} // namespace npuscope
