#pragma once

#include "ui/views/view.h"

namespace npuscope {

class FigureView;
class ResultsTable;
class SegmentedControl;
class TableView;

/// How well the NPU is used, and what holds it up.
class EfficiencyView : public View {
public:
    explicit EfficiencyView(Library& library);

private:
    void refresh() override;

    FigureView* m_roofline;
    FigureView* m_stalls;
    SegmentedControl* m_chooser;
    ResultsTable* m_models;
    TableView* m_counters;
    QWidget* m_tableCard;
};

} // namespace npuscope
