#pragma once

#include "ui/state/bench.h"
#include "ui/views/view.h"

class QStackedWidget;

namespace npuscope {

class FigureView;
class FlamePage;
class GraphPage;
class SegmentedControl;
class TableView;

/// The inside of the selected model: its flame chart, its graph or its operator types, above a table.
class LayersView : public View {
public:
    LayersView(Library& library, Bench& bench);

private:
    /// In the order of the table's segments.
    enum class Listing { Layers, Top15, Top5, Types, Subgraphs };

    void refresh() override;
    void fillTable();
    void followSelection();
    void pickRow(const std::string& key);
    Listing listing() const;

    ResultPtr m_result;
    ViewKind m_page = ViewKind::Layers;
    FlamePage* m_flame;
    GraphPage* m_graph;
    FigureView* m_types;
    QStackedWidget* m_charts;
    TableView* m_table;
    SegmentedControl* m_listed;
    QWidget* m_tableCard;
};

} // namespace npuscope
