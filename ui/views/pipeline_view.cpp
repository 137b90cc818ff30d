#include "ui/views/pipeline_view.h"

#include "core/figures/pipeline_figures.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>

namespace npuscope {

PipelineView::PipelineView(Library& library)
    : View(ViewKind::Pipeline, library)
    , m_chooser(new SegmentedControl({{"Work by thread", "Time inside the elements, against the frame period"},
                                      {"Pacing", "The rate at which buffers leave each pad"}}))
    , m_chart(new FigureView("Pipeline"))
    , m_table(new TableView("Pipeline elements"))
    , m_tableCard(card(m_table))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(toolCard(m_chooser, {m_chart}), 2);
    layout->addWidget(m_tableCard, 1);
    connect(m_chooser, &SegmentedControl::chosen, this, &PipelineView::refresh);
}

void PipelineView::refresh()
{
    const auto result = library().shownPipeline();
    m_chart->setFigure(library().chart(m_chooser->current() == 0 ? ChartKind::Threads : ChartKind::Pacing));
    m_table->setTable(result ? elementsTable(*result, library().shownResults()) : Table());
    m_tableCard->setVisible(!m_table->table().rows.empty());
}

} // namespace npuscope
