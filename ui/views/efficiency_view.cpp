#include "ui/views/efficiency_view.h"

#include "core/figures/npu_tables.h"
#include "ui/views/results_table.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>

namespace npuscope {

EfficiencyView::EfficiencyView(Library& library)
    : View(ViewKind::Efficiency, library)
    , m_roofline(new FigureView("Roofline"))
    , m_stalls(new FigureView("Stalls"))
    , m_chooser(new SegmentedControl({{"Utilisation"}, {"Counters", "Every event counted for the selected model"}}))
    , m_models(new ResultsTable("Efficiency table", library))
    , m_counters(new TableView("Counters table"))
    , m_tableCard(toolCard(m_chooser, {m_models, m_counters}))
{
    auto* charts = new QHBoxLayout;
    charts->addWidget(card(m_roofline), 1);
    charts->addWidget(card(m_stalls), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addLayout(charts, 1);
    layout->addWidget(m_tableCard);
    connect(m_roofline, &FigureView::keyPicked, &library, &Library::selectRun);
    connect(m_chooser, &SegmentedControl::chosen, this, &EfficiencyView::refresh);
}

void EfficiencyView::refresh()
{
    const auto results = library().shownResultsWith(metric::npuTotalCycles);
    const auto selected = library().resultWith(metric::npuTotalCycles);
    m_roofline->setFigure(library().chartOfSelection(ChartKind::Roofline));
    m_stalls->setFigure(library().chart(ChartKind::Stalls));
    m_stalls->parentWidget()->setVisible(!m_stalls->figure().isEmpty());
    m_roofline->parentWidget()->setVisible(!m_roofline->figure().isEmpty() || m_stalls->figure().isEmpty());

    const bool showsCounters = m_chooser->current() == 1;
    const int tallest = std::max(120, window()->height() / 5);
    m_tableCard->setVisible(!results.empty());
    m_models->setVisible(!showsCounters);
    m_models->showResults(results, ColumnSet::Efficiency, tallest);
    m_counters->setVisible(showsCounters);
    m_counters->setTable(selected ? countersTable(*selected) : Table{});
    m_counters->limitHeight(3 * tallest / 2);
}

} // namespace npuscope
