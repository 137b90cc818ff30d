#pragma once

#include "ui/views/view.h"

namespace npuscope {

class FigureView;
class FrameEditor;
class TableView;

/// The frame-time stacked bar, above its table or the form that describes the frame.
class FrameView : public View {
public:
    explicit FrameView(Library& library);

private:
    void refresh() override;

    FigureView* m_chart;
    TableView* m_table;
    FrameEditor* m_editor;
};

} // namespace npuscope
