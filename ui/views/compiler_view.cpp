#include "ui/views/compiler_view.h"

#include "core/figures/npu_tables.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>

namespace npuscope {

CompilerView::CompilerView(Library& library)
    : View(ViewKind::Compiler, library)
    , m_chart(new FigureView("Estimate against measurement"))
    , m_chooser(new SegmentedControl({{"Left to the CPU"}, {"Estimate by layer", "Largest difference first"}}))
    , m_table(new TableView((objectName().toStdString() + " table").c_str()))
    , m_tableCard(toolCard(m_chooser, {m_table}))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(card(m_chart), 2);
    layout->addWidget(m_tableCard, 1);
    connect(m_chooser, &SegmentedControl::chosen, this, &CompilerView::refresh);
}

void CompilerView::refresh()
{
    const auto result = library().resultWith(metric::npuTotalCycles);
    m_chart->setFigure(library().chart(ChartKind::Estimate));
    m_chart->parentWidget()->setVisible(!m_chart->figure().isEmpty());
    m_chooser->setOffered(1, !m_chart->figure().isEmpty());
    m_tableCard->setVisible(result && (!result->cpuOperators.empty() || !m_chart->figure().isEmpty()));
    if (result)
        m_table->setTable(m_chooser->current() == 0 ? cpuOperatorsTable(*result) : disagreementsTable(*result));
}

} // namespace npuscope
