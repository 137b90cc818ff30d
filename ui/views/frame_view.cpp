#include "ui/views/frame_view.h"

#include "core/figures/frame_figure.h"
#include "core/figures/tables.h"
#include "ui/views/frame_editor.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QStackedWidget>

namespace npuscope {

FrameView::FrameView(Library& library)
    : View("Frame", library)
    , m_chart(new FigureView("Frame time"))
    , m_table(new TableView("Frame table", false))
    , m_editor(new FrameEditor(library))
{
    auto* pages = new QStackedWidget;
    pages->addWidget(m_table);
    pages->addWidget(m_editor);
    auto* chooser = new SegmentedControl(
        {{"Time per frame"},
         {"Describe the frame", "Calls per frame, skipped frames, other stages and the observed rate"}});
    connect(chooser, &SegmentedControl::chosen, pages, &QStackedWidget::setCurrentIndex);
    chooser->setCurrent(library.workspace().frame ? 0 : 1);
    pages->setCurrentIndex(chooser->current());

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(8);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(card(m_chart));
    splitter->addWidget(toolCard(chooser, {pages}));
    splitter->setSizes({570, 430});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);

    connect(m_chart, &FigureView::keyPicked, &library, &Library::selectRun);
    connect(m_table, &TableView::keyPicked, &library, &Library::selectRun);
}

void FrameView::refresh()
{
    const auto frame = library().frame();
    m_chart->setFigure(frameFigure(frame));
    m_table->setTable(frameTable(frame));
    m_table->selectKey(selectedRunId());
    m_editor->refresh();
}

} // namespace npuscope
