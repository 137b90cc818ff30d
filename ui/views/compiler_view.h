#pragma once

#include "ui/views/view.h"

namespace npuscope {

class FigureView;
class SegmentedControl;
class TableView;

/// What the compiler made of the selected model: its estimate beside the measurement, and what it left to the CPU.
class CompilerView : public View {
public:
    explicit CompilerView(Library& library);

private:
    void refresh() override;

    FigureView* m_chart;
    SegmentedControl* m_chooser;
    TableView* m_table;
    QWidget* m_tableCard;
};

} // namespace npuscope
