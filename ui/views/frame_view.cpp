#include "ui/views/frame_view.h"

#include "core/analysis/compare/trace_pairs.h"
#include "core/figures/frame_figure.h"
#include "core/figures/tables.h"
#include "core/text/numbers.h"
#include "core/text/strings.h"
#include "ui/views/frame_editor.h"
#include "ui/views/functions_page.h"
#include "ui/views/gst_tracer_offer.h"
#include "ui/views/script_bar.h"
#include "ui/views/timeline_page.h"
#include "ui/views/trace_bar.h"
#include "ui/views/what_if_editor.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/strip_view.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QDateTime>
#include <QSplitter>
#include <QStackedWidget>

namespace npuscope {
namespace {

enum FramePage { barPage, functionsPage, tablePage, timelinePage, callsPage, describePage, whatIfPage };

FramePage firstPageFor(const FrameTime& frame, const Workspace& workspace)
{
    if (frame.trace)
        return barPage;
    return workspace.frame ? tablePage : describePage;
}

/// Leaves the list alone while it has these items, so that it can be used during a live run.
void setItems(QComboBox& box, const std::vector<std::pair<QString, std::string>>& items, const std::string& current)
{
    for (int index = 0; const auto& [label, key] : items) {
        if (index == box.count())
            box.addItem({});
        box.setItemText(index, label);
        box.setItemData(index++, toQt(key));
    }
    while (std::cmp_greater(box.count(), items.size()))
        box.removeItem(box.count() - 1);
    box.setCurrentIndex(std::max(0, box.findData(toQt(current))));
}

} // namespace

FrameView::FrameView(Library& library, Bench& bench)
    : View(ViewKind::Frame, library)
    , m_source(comboBox("Frame from", {}))
    , m_statistic(new SegmentedControl({{"Mean"}, {"Median"}, {"p95"}, {"Picked", "The frame that was clicked"}}))
    , m_group(comboBox("Frame group", {}))
    , m_toolbar(makeToolbar())
    , m_strip(new StripView)
    , m_flame(new FlameView("Functions"))
    , m_chart(new FigureView("Frame time"))
    , m_gstTracerOffer(new GstTracerOffer(library, bench))
    , m_chooser(new SegmentedControl(
          {{"Frame bar"},
           {"Functions", "The application's own functions and lines"},
           {"Time per frame"},
           {"Timeline"},
           {"Calls", "Every call of OpenCV, a model or a mark, on all threads"},
           {"Describe the frame", "Calls per frame, skipped frames, other stages and the observed rate"},
           {"What if"}}))
    , m_pages(new QStackedWidget)
    , m_tracedChart(new FigureView("Traced frame"))
    , m_table(new TableView("Frame table", false))
    , m_functions(new FunctionsPage(*m_flame))
    , m_timeline(new TimelinePage(
          [&library, &bench](const std::string& model) { bench.openLayers(model, library.frame().trace->target); }))
    , m_editor(new FrameEditor(library))
    , m_whatIf(new WhatIfEditor(library))
    , m_splitter(new QSplitter(Qt::Vertical))
    , m_script(new ScriptBar(library, bench))
    , m_traceBar(new TraceBar(library, bench, m_script))
{
    for (auto* page :
         std::initializer_list<QWidget*>{m_tracedChart, m_table, m_functions, m_timeline, m_editor, m_whatIf})
        m_pages->addWidget(page);
    // A page that is not on show must not take width from the side panes.
    const auto fitToPage = [this](int shown) {
        for (int index = 0; index < m_pages->count(); ++index)
            m_pages->widget(index)->setSizePolicy(index == shown ? QSizePolicy::Preferred : QSizePolicy::Ignored,
                                                  QSizePolicy::Preferred);
    };
    fitToPage(m_pages->currentIndex());
    connect(m_pages, &QStackedWidget::currentChanged, this, fitToPage);
    m_strip->hide();
    m_flame->hide();
    m_splitter->setHandleWidth(8);
    m_splitter->setChildrenCollapsible(false);
    m_splitter->addWidget(toolCard(m_toolbar, {m_strip, m_flame, m_chart, m_gstTracerOffer}));
    m_splitter->addWidget(toolCard(m_chooser, {m_pages}));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(m_traceBar);
    layout->addWidget(m_splitter, 1);

    connect(m_chooser, &SegmentedControl::chosen, this, &FrameView::refresh);
    connect(m_chart, &FigureView::keyPicked, &library, &Library::selectRun);
    connect(m_table, &TableView::keyPicked, &library, &Library::selectRun);
    connect(m_strip, &StripView::framePicked, this, [this](std::size_t frame) {
        m_choice = {FrameChoice::Statistic::One, frame, m_choice.group};
        m_chooser->setCurrent(timelinePage);
        refresh();
    });
    connect(m_tracedChart, &FigureView::keyPicked, &library, &Library::selectRun);
}

QWidget* FrameView::makeToolbar()
{
    connect(m_source, &QComboBox::activated, this,
            [this] { library().takeFrameFrom(m_source->currentData().toString().toStdString()); });
    connect(m_statistic, &SegmentedControl::chosen, this, [this](int index) {
        m_choice.statistic = static_cast<FrameChoice::Statistic>(index);
        refresh();
    });
    connect(m_group, &QComboBox::activated, this, [this] {
        m_choice.group = m_group->currentData().toString().toStdString();
        refresh();
    });
    m_source->setFixedWidth(220);
    m_group->setFixedWidth(260);
    return sideBySide({m_source, m_statistic, m_group});
}

void FrameView::refreshToolbar(const FrameTime& frame)
{
    std::vector<std::pair<QString, std::string>> sources{{QStringLiteral("The described frame"), ""}};
    auto traces = library().traces();
    std::erase_if(traces, [&](const ResultPtr& trace) { return trace != frame.trace && isFailedTrace(*trace); });
    for (const auto& trace : traces)
        sources.emplace_back(toQt(printable(trace->name))
                                 + QDateTime::fromString(toQt(trace->started), Qt::ISODateWithMs)
                                       .toLocalTime()
                                       .toString(u", d MMM HH:mm:ss"),
                             trace->id);
    setItems(*m_source, sources, frame.trace ? frame.trace->id : "");
    m_toolbar->setVisible(sources.size() > 1);

    std::vector<std::pair<QString, std::string>> groups{{QStringLiteral("All frames"), ""}};
    for (const auto& group : frame.trace ? frame.trace->application->groups : std::vector<FrameGroup>{})
        groups.emplace_back(toQt(formatNumber(static_cast<double>(group.frames)) + " with " + printable(group.label)),
                            group.label);
    setItems(*m_group, groups, m_choice.group);
    m_choice.group = m_group->currentData().toString().toStdString();
    m_group->setVisible(groups.size() > 2);
    m_statistic->setVisible(groups.size() > 1);
    m_statistic->setOffered(static_cast<int>(FrameChoice::Statistic::One),
                            m_choice.statistic == FrameChoice::Statistic::One);
    m_statistic->setCurrent(static_cast<int>(m_choice.statistic));
}

void FrameView::refreshPage(const FrameTime& frame)
{
    const int page = m_chooser->current();
    if (page == barPage) {
        // In a low window, more rows than this could not be read.
        constexpr std::size_t fewRows = 7;
        constexpr int lowHeight = 720;
        m_tracedChart->setFigure(height() < lowHeight ? frameFigure(frame, fewRows) : frameFigure(frame));
        m_pages->setCurrentWidget(m_tracedChart);
    } else if (page == timelinePage) {
        m_timeline->showFrame(frame, m_choice);
        m_pages->setCurrentWidget(m_timeline);
    } else if (page == functionsPage) {
        m_functions->showFrame(frame);
        m_pages->setCurrentWidget(m_functions);
    } else if (page == describePage) {
        m_editor->refresh();
        m_pages->setCurrentWidget(m_editor);
    } else if (page == whatIfPage) {
        m_whatIf->showFrame(frame);
        m_pages->setCurrentWidget(m_whatIf);
    } else {
        m_table->setTable(page == callsPage ? callsTable(*frame.trace) : frameTable(frame));
        m_table->selectKey(selectedRunId());
        m_pages->setCurrentWidget(m_table);
    }
}

void FrameView::refresh()
{
    const auto frame = library().frame(m_choice);
    const bool isTraced = frame.trace != nullptr;
    if (std::exchange(m_wasTraced, isTraced) != isTraced) {
        for (const int page : {barPage, functionsPage, timelinePage, callsPage, describePage})
            m_chooser->setOffered(page, isTraced != (page == describePage));
        m_chooser->setCurrent(firstPageFor(frame, library().workspace()));
    }
    m_script->showFrame(frame);
    m_gstTracerOffer->showFor(library().failedTrace());
    m_traceBar->showTrace(frame.trace);
    refreshToolbar(frame);
    refreshPage(frame);
    refreshUpperCard(frame);
}

void FrameView::refreshUpperCard(const FrameTime& frame)
{
    QWidget* shown = m_chart;
    if (m_chooser->current() == whatIfPage) {
        m_chart->setFigure(whatIfFigure(frame, library().whatIf(frame)));
    } else if (m_chooser->current() == functionsPage) {
        shown = m_flame;
    } else if (frame.trace) {
        m_strip->showFrames(frame, m_choice);
        const int page = m_chooser->current();
        m_strip->omitFooter(page == barPage || page == timelinePage);
        shown = m_strip;
    } else {
        m_chart->setFigure(frameFigure(frame));
    }
    if (shown->isHidden())
        m_splitter->setSizes(shown == m_strip ? QList{430, 570} : QList{570, 430});
    for (auto* widget : std::initializer_list<QWidget*>{m_strip, m_flame, m_chart})
        widget->setVisible(widget == shown);
}

} // namespace npuscope
