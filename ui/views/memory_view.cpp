#include "ui/views/memory_view.h"

#include "core/figures/memory_figures.h"
#include "ui/views/results_table.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/halves.h"

#include <QBoxLayout>

namespace npuscope {

MemoryView::MemoryView(Library& library)
    : View(ViewKind::Memory, library)
    , m_traffic(new FigureView("Memory traffic"))
    , m_ratio(new FigureView("AXI ratio"))
    , m_table(new ResultsTable("Memory table", library))
    , m_ratioCard(card(m_ratio))
    , m_tableCard(card(m_table))
    , m_halves(new Halves(new QWidget, m_tableCard))
{
    auto* charts = new QHBoxLayout(m_halves->widget(0));
    charts->setContentsMargins({});
    charts->setSpacing(8);
    charts->addWidget(card(m_traffic), 6);
    charts->addWidget(m_ratioCard, 5);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_halves);
    m_halves->setSnug(Halves::Snug::Lower);
    connect(m_halves, &Halves::foldChanged, this, &MemoryView::refresh, Qt::QueuedConnection);
    for (auto* chart : {m_traffic, m_ratio})
        connect(chart, &FigureView::keyPicked, &library, &Library::selectRun);
}

void MemoryView::refresh()
{
    const auto results = library().shownResults();
    const auto counted = withMemoryReads(results);
    const auto systemWide = withSystemDdr(results);
    const auto selected = library().selectedResult();
    const bool showsSystemWide = (selected && selected->npu.traffic == NpuSpec::Traffic::WholeSystem)
        || (counted.empty() && !systemWide.empty());
    m_traffic->setFigure(library().chartOfSelection(showsSystemWide ? ChartKind::SystemDdr : ChartKind::Traffic));
    m_ratio->setFigure(library().chartOfSelection(showsSystemWide ? ChartKind::LayerDdr : ChartKind::AxiRatio));
    m_ratio->setObjectName(toQt(showsSystemWide ? "DDR by layer" : "AXI ratio"));
    const auto& listed = showsSystemWide ? systemWide : counted;
    m_table->showResults(listed, showsSystemWide ? ColumnSet::Subgraphs : ColumnSet::Memory,
                         std::max(120, m_halves->isEitherFolded() ? height() - 60 : window()->height() / 4));
    m_ratioCard->setVisible(!m_ratio->figure().isEmpty());
    m_tableCard->setVisible(!listed.empty());
}

} // namespace npuscope
