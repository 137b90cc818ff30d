#include "ui/charts/label_placement.h"

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

bool crosses(const QLineF& line, const QRectF& rect)
{
    if (line.isNull())
        return false;
    const auto meets = [&](const QPointF& from, const QPointF& to) {
        return line.intersects({from, to}, nullptr) == QLineF::BoundedIntersection;
    };
    return rect.contains(line.p1()) || rect.contains(line.p2()) || meets(rect.topLeft(), rect.bottomRight())
        || meets(rect.topRight(), rect.bottomLeft());
}

/// From the edge of the mark to just short of the label's nearer end.
QLineF leaderFrom(const QRectF& mark, const QRectF& label)
{
    QLineF leader(mark.center(),
                  {label.left() > mark.left() ? label.left() - 1 : label.right() + 1, label.center().y()});
    leader.setP1(leader.pointAt(mark.width() / 2 / leader.length()));
    return leader;
}

/// How many of the widest labels fit side by side. The more there are, the narrower each is kept.
int labelsAcross(std::size_t count)
{
    if (count > 20)
        return 6;
    return count > 4 ? 4 : 2;
}

/// The stretches of `extent` that none of `gaps` covers.
std::vector<Interval> stretchesBetween(Interval extent, std::vector<Interval> gaps)
{
    std::ranges::sort(gaps, {}, &Interval::start);
    gaps.push_back({extent.end, extent.end});
    std::vector<Interval> stretches;
    for (const auto& gap : gaps) {
        if (const double end = std::min(gap.start, extent.end); end > extent.start)
            stretches.push_back({extent.start, end});
        extent.start = std::max(extent.start, gap.end);
    }
    return stretches;
}

std::vector<double> ticksOf(const Axis& axis, double step)
{
    const double lowest = axis.isLogarithmic ? std::log10(axis.minimum) : axis.minimum / step;
    const double highest = axis.isLogarithmic ? std::log10(axis.maximum) : axis.maximum / step;
    std::vector<double> ticks;
    for (auto tick = std::llround(std::ceil(lowest - 1e-9)); static_cast<double>(tick) <= highest + 1e-9; ++tick)
        ticks.push_back(axis.isLogarithmic ? std::pow(10, tick) : static_cast<double>(tick) * step);
    return ticks;
}

} // namespace

PointLabels::PointLabels(Canvas& canvas, const QRectF& area, std::size_t count)
    : m_canvas(canvas)
    , m_area(area)
    , m_font(canvas.font(count > 12 ? smallestText : 0.92, QFont::Medium))
    , m_widest(area.width() / labelsAcross(count))
{
}

void PointLabels::add(const std::string& text, const QRectF& mark, const QColor& colour)
{
    if (!text.empty())
        m_labels.push_back({toQt(text), mark, colour});
}

void PointLabels::addFixed(const std::string& text, const QPointF& near, const QColor& colour)
{
    m_labels.push_back({toQt(text), {near, near}, colour, true});
}

bool PointLabels::isFree(const QRectF& rect, const QLineF& leader) const
{
    const auto isInTheWay = [&](const Label& other) {
        return !other.rect.isNull()
            && (other.rect.intersects(rect) || crosses(other.leader, rect) || crosses(leader, other.rect));
    };
    return m_area.contains(rect)
        && std::ranges::none_of(m_marks, [&](const QRectF& mark) { return mark.intersects(rect); })
        && std::ranges::none_of(m_lines, [&](const QLineF& line) { return crosses(line, rect); })
        && std::ranges::none_of(m_labels, isInTheWay);
}

void PointLabels::place(Label& label)
{
    constexpr int places = 25;
    const double em = m_canvas.style.em;
    const double height = lineHeight(m_font);
    const auto& mark = label.mark;
    for (const double widest : {m_widest, m_widest / 2}) {
        const double whole = m_canvas.width(label.text, m_font);
        const double width = (label.isFixed ? whole : std::min(whole, widest)) + 0.4 * em;
        for (int index = 0; index < places; ++index) {
            // Level with the mark, then alternately below and above it, further out to the side each time.
            const int away = (index + 1) / 2;
            const double top = mark.center().y() + ((index % 2 == 0 ? -away : away) - 0.5) * height;
            const double gap = (0.1 + 0.5 * away) * em;
            for (const double left : {mark.right() + gap, mark.left() - gap - width}) {
                const QRectF rect(left, top, width, height);
                const bool isBeside = away == 0 || (label.isFixed && away == 1);
                const auto leader = isBeside ? QLineF() : leaderFrom(mark, rect);
                if (isFree(rect, leader)) {
                    label.rect = rect;
                    label.leader = leader;
                    return;
                }
            }
        }
    }
}

std::vector<QRectF> PointLabels::placeAll()
{
    // Labels that the others have walled in choose first in the next round.
    constexpr int mostRounds = 4;
    const auto hasNoPlace = [](const Label& label) { return label.rect.isNull(); };
    for (int round = 0; round < mostRounds && std::ranges::any_of(m_labels, hasNoPlace); ++round) {
        std::stable_partition(m_labels.begin(), m_labels.end(), hasNoPlace);
        for (auto& label : m_labels)
            label.rect = {};
        for (auto& label : m_labels)
            place(label);
    }
    std::erase_if(m_labels, hasNoPlace);
    std::vector<QRectF> places;
    const double clearance = 0.2 * m_canvas.style.em;
    std::ranges::transform(m_labels, std::back_inserter(places),
                           [&](const Label& label) { return label.rect.adjusted(0, -clearance, 0, clearance); });
    return places;
}

void PointLabels::paint() const
{
    const double padding = 0.2 * m_canvas.style.em;
    for (const auto& label : m_labels) {
        m_canvas.painter.setPen(QPen(m_canvas.style.theme.muted, 1));
        if (!label.leader.isNull())
            m_canvas.painter.drawLine(label.leader);
        m_canvas.veil(label.rect);
        m_canvas.text(label.rect.adjusted(padding, 0, -padding, 0), label.text, m_font, label.colour,
                      label.rect.left() > label.mark.left() ? Qt::AlignLeft : Qt::AlignRight);
    }
}

void spreadApart(std::vector<Interval>& places, Interval room)
{
    std::vector<Interval*> ordered;
    std::ranges::transform(places, std::back_inserter(ordered), [](Interval& place) { return &place; });
    std::ranges::stable_sort(ordered, {}, [](const Interval* place) { return place->start + place->end; });
    const auto shift = [](Interval& place, double distance) { place = {place.start + distance, place.end + distance}; };
    for (auto* place : ordered) {
        shift(*place, std::max(0.0, room.start - place->start));
        room.start = place->end;
    }
    std::ranges::reverse(ordered);
    for (auto* place : ordered) {
        shift(*place, std::min(0.0, room.end - place->end));
        room.end = place->start;
    }
}

void drawLineAround(QPainter& painter, double x, Interval extent, const std::vector<QRectF>& obstacles)
{
    std::vector<Interval> gaps;
    for (const auto& rect : obstacles) {
        if (x >= rect.left() && x <= rect.right())
            gaps.push_back({rect.top(), rect.bottom()});
    }
    for (const auto& stretch : stretchesBetween(extent, std::move(gaps)))
        painter.drawLine(QLineF(x, stretch.start, x, stretch.end));
}

void drawGridAround(const Canvas& canvas, const Plot& plot, const std::vector<QRectF>& obstacles)
{
    canvas.painter.setPen(gridPen(canvas));
    for (const double tick : ticksOf(plot.x, plot.xStep))
        drawLineAround(canvas.painter, plot.xOf(tick), {plot.area.top(), plot.area.bottom()}, obstacles);
    for (const double tick : ticksOf(plot.y, plot.yStep)) {
        const double y = plot.yOf(tick);
        std::vector<Interval> gaps;
        for (const auto& rect : obstacles) {
            if (y >= rect.top() && y <= rect.bottom())
                gaps.push_back({rect.left(), rect.right()});
        }
        for (const auto& stretch : stretchesBetween({plot.area.left(), plot.area.right()}, std::move(gaps)))
            canvas.painter.drawLine(QLineF(stretch.start, y, stretch.end, y));
    }
}

} // namespace npuscope
