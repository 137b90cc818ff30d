#pragma once

#include "ui/state/bench.h"
#include "ui/views/view.h"

class QComboBox;
class QSplitter;
class QStackedWidget;

namespace npuscope {

class FigureView;
class FlameView;
class FrameEditor;
class FunctionsPage;
class GstTracerOffer;
class ScriptBar;
class SegmentedControl;
class StripView;
class TableView;
class TimelinePage;
class TraceBar;
class WhatIfEditor;

/// Where a frame's time goes: that of a traced application, or that which the user describes.
class FrameView : public View {
public:
    FrameView(Library& library, Bench& bench);

private:
    void refresh() override;
    QWidget* makeToolbar();
    void refreshToolbar(const FrameTime& frame);
    void refreshPage(const FrameTime& frame);
    void refreshUpperCard(const FrameTime& frame);

    FrameChoice m_choice;
    QComboBox* m_source;
    SegmentedControl* m_statistic;
    QComboBox* m_group;
    QWidget* m_toolbar;
    /// The upper card shows one of these three.
    StripView* m_strip;
    FlameView* m_flame;
    FigureView* m_chart;
    GstTracerOffer* m_gstTracerOffer;
    SegmentedControl* m_chooser;
    QStackedWidget* m_pages;
    FigureView* m_tracedChart;
    TableView* m_table;
    FunctionsPage* m_functions;
    TimelinePage* m_timeline;
    FrameEditor* m_editor;
    WhatIfEditor* m_whatIf;
    QSplitter* m_splitter;
    ScriptBar* m_script;
    TraceBar* m_traceBar;
    std::optional<bool> m_wasTraced;
};

} // namespace npuscope
