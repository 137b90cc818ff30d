#pragma once

#include "ui/state/bench.h"

#include <QWidget>

class QComboBox;
class QHBoxLayout;
class QPushButton;

namespace npuscope {

class FlameView;
class PartSearch;
class SegmentedControl;

/// A model's flame chart with its tools. It shows and sets the library's selection of parts.
class FlamePage : public QWidget {
public:
    FlamePage(Library& library, Bench& bench);

    /// `result` may be null.
    void showResult(const ResultPtr& result);

private:
    QWidget* makeToolbar();
    void redraw(bool keepsView);
    /// Brings out the search's matches, or else the selected layers if they are several.
    void highlight();
    void followSelection();
    void followChart();
    void showTrail();

    PartSelection& m_parts;
    ResultPtr m_result;
    SegmentedControl* m_order;
    QComboBox* m_colour;
    QPushButton* m_nameLayers;
    QHBoxLayout* m_trail;
    FlameView* m_flame;
    PartSearch* m_search;
    QWidget* m_toolbar;
    /// The chart's selected item as the library last heard of it.
    std::optional<std::uint32_t> m_item;
    bool m_isFollowing = false;
};

} // namespace npuscope
