#include "ui/views/vela_view.h"

#include "core/figures/efficiency_figures.h"
#include "core/figures/npu_tables.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>

namespace npuscope {

VelaView::VelaView(Library& library)
    : View("Vela", library)
    , m_chart(new FigureView("Estimate against measurement"))
    , m_chooser(new SegmentedControl({{"Left to the CPU"}, {"Estimate by layer", "Largest difference first"}}))
    , m_table(new TableView("Vela table"))
    , m_tableCard(toolCard(m_chooser, {m_table}))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(card(m_chart), 2);
    layout->addWidget(m_tableCard, 1);
    connect(m_chooser, &SegmentedControl::chosen, this, &VelaView::refresh);
}

void VelaView::refresh()
{
    const auto result = library().resultWith(metric::npuTotalCycles);
    m_chart->setFigure(estimateFigure(result));
    m_tableCard->setVisible(result && (!result->cpuOperators.empty() || !m_chart->figure().isEmpty()));
    if (result)
        m_table->setTable(m_chooser->current() == 0 ? cpuOperatorsTable(*result) : disagreementsTable(*result));
}

} // namespace npuscope
