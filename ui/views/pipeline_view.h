#pragma once

#include "ui/views/view.h"

namespace npuscope {

class FigureView;
class SegmentedControl;
class TableView;

/// A traced GStreamer pipeline: the work of its threads or the rate at its pads, above a table of its elements.
class PipelineView : public View {
public:
    explicit PipelineView(Library& library);

private:
    void refresh() override;

    SegmentedControl* m_chooser;
    FigureView* m_chart;
    TableView* m_table;
    QWidget* m_tableCard;
};

} // namespace npuscope
