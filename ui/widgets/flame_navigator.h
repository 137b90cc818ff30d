#pragma once

#include "ui/charts/flame_geometry.h"

#include <QString>

namespace npuscope {

/// What is in view, selected and searched for in a flame chart. It knows no widget and no pixel.
class FlameNavigator {
public:
    /// With `keepsView`, zoom, history and selection carry over as far as they can.
    void setChart(std::shared_ptr<const FlameChart> chart, bool keepsView);
    const FlameChart& chart() const { return *m_chart; }
    const FlameSpan& span(SpanPlace place) const { return m_chart->rows[place.depth][place.index]; }

    Interval view() const { return m_view; }
    bool isZoomed() const { return m_view != whole(); }
    /// `anchor` keeps its place on the screen. A factor above 1 zooms in.
    void zoom(double factor, double anchor);
    void pan(double distance);
    /// A jump, which back() undoes.
    void show(Interval interval);
    void showAll() { show(whole()); }
    void back();
    void forward();

    std::optional<SpanPlace> selection() const { return m_selection; }
    void select(std::optional<SpanPlace> place);
    /// Selects the item's first span and brings it into view.
    void selectItem(std::uint32_t item);
    /// To a neighbour in the row, or to the row above or below.
    void moveSelection(int across, int down);
    /// The spans that enclose the selection, or else the view, outermost first.
    std::vector<SpanPlace> trail() const;

    /// Case-blind, in labels, types and aliases. False for a regular expression that does not parse.
    bool search(const QString& text, bool isRegularExpression);
    /// Makes these the matches, in place of a search's.
    void highlight(const std::vector<int>& items);
    /// A flag for each item; empty when nothing is searched for.
    const std::vector<bool>& matches() const { return m_matches; }
    std::size_t matchCount() const { return m_found.size(); }
    /// The part of the whole that matches, from 0 to 1, with nested matches counted once.
    double matchedShare() const;
    void selectNextMatch(int direction);

private:
    Interval whole() const { return {0, m_chart->extent()}; }
    void moveTo(Interval interval);
    void reveal(SpanPlace place);
    void findMatchingSpans();

    std::shared_ptr<const FlameChart> m_chart = std::make_shared<FlameChart>();
    Interval m_view;
    std::vector<Interval> m_earlier;
    std::vector<Interval> m_later;
    std::optional<SpanPlace> m_selection;
    std::vector<bool> m_matches;
    /// In order of start.
    std::vector<SpanPlace> m_found;
};

} // namespace npuscope
