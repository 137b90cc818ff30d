#pragma once

#include "ui/state/bench.h"
#include "ui/views/view.h"

class QComboBox;
class QHBoxLayout;
class QLabel;
class QLineEdit;
class QPushButton;
class QSplitter;

namespace npuscope {

class FlameView;
class SegmentedControl;
class TableView;

/// The selected model's flame chart and its table, with one selection between them.
class LayersView : public View {
public:
    LayersView(Library& library, Bench& bench);

    /// Between the chart and the table.
    QSplitter& splitter() const { return *m_splitter; }

private:
    void refresh() override;
    void redraw(bool keepsView);
    void search();
    void followChart();
    void showTrail();
    QWidget* makeToolbar();

    ResultPtr m_result;
    SegmentedControl* m_order;
    QComboBox* m_colour;
    QPushButton* m_nameLayers;
    QLineEdit* m_search;
    QPushButton* m_regularExpression;
    QLabel* m_matches;
    QHBoxLayout* m_trail;
    FlameView* m_flame;
    TableView* m_table;
    QWidget* m_toolbar;
    SegmentedControl* m_listed;
    QWidget* m_tableCard;
    QSplitter* m_splitter;
};

} // namespace npuscope
