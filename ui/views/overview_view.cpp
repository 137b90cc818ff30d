#include "ui/views/overview_view.h"

#include "core/figures/prediction_tables.h"
#include "core/text/strings.h"
#include "ui/views/results_table.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/segmented_control.h"

#include <QGridLayout>
#include <QLabel>
#include <QTimer>

namespace npuscope {
namespace {

/// The segments are the column sets in order, and then the chart.
constexpr int chartSegment = static_cast<int>(ColumnSet::All) + 1;

bool hasSubgraphFigures(const ResultPtr& result)
{
    const auto& metrics = result->metrics;
    return metrics[metric::subgraphCount] || metrics[metric::processTime] || metrics[metric::systemDdrBytes]
        || metrics[metric::publishedTime];
}

} // namespace

OverviewView::OverviewView(Library& library)
    : View(ViewKind::Overview, library)
    , m_columns(new SegmentedControl({{"Summary"},
                                      {"Latency"},
                                      {"NPU"},
                                      {"Memory"},
                                      {"Efficiency"},
                                      {"Subgraphs", "Copy and processing times, and the system's DDR traffic"},
                                      {"Model"},
                                      {"All"},
                                      {"Chart"}}))
    , m_table(new ResultsTable("Models table", library))
    , m_models(new FigureView("Time per model"))
    , m_predictions(wrappedLabel({}, "muted"))
    , m_samples(new FigureView("Samples"))
    , m_histogram(new FigureView("Histogram"))
{
    m_predictions->setObjectName("Predictions against the board");
    m_predictions->setContentsMargins(8, 0, 8, 0);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(8);
    layout->addWidget(toolCard(m_columns, {m_table, m_models}), 0, 0, 1, 2);
    layout->addWidget(m_predictions, 1, 0, 1, 2);
    layout->addWidget(card(m_samples), 2, 0);
    layout->addWidget(card(m_histogram), 2, 1);
    layout->setRowStretch(2, 1);
    layout->setColumnStretch(0, 4);
    layout->setColumnStretch(1, 3);

    connect(m_columns, &SegmentedControl::chosen, this, &OverviewView::refresh);
    connect(m_models, &FigureView::keyPicked, &library, &Library::selectRun);
}

void OverviewView::refresh()
{
    const auto results = library().shownResults();
    m_columns->setOffered(static_cast<int>(ColumnSet::Subgraphs), std::ranges::any_of(results, hasSubgraphFigures));
    const bool showsChart = m_columns->current() == chartSegment || results.empty();
    static_cast<QGridLayout*>(layout())->setRowStretch(0, showsChart ? 1 : 0);
    m_table->setVisible(!showsChart);
    m_models->setVisible(showsChart);
    if (showsChart)
        m_models->setFigure(library().chart(ChartKind::Models));
    else
        m_table->showResults(results, static_cast<ColumnSet>(m_columns->current()),
                             std::max(150, window()->height() * 2 / 5));
    const auto checked = describePredictionChecks(checkPredictions(library().results()));
    m_predictions->setText(toQt(printable(checked)));
    m_predictions->setVisible(!checked.empty());
    m_samples->setFigure(library().chart(ChartKind::Latency));
    const auto showHistogram = [this] { m_histogram->setFigure(library().chart(ChartKind::Histogram)); };
    // During a run the two charts take turns, since painting both at once holds the window up for a whole frame.
    if (const auto selected = library().selectedResult(); selected && selected->status == RunStatus::Running)
        QTimer::singleShot(20, this, showHistogram);
    else
        showHistogram();
}

} // namespace npuscope
