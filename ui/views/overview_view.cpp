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
#include <array>

namespace npuscope {
namespace {

enum OverviewSegment : std::uint8_t { SummarySegment, NpuSegment, AllSegment, ChartSegment };

constexpr std::array columnsOfSegment{ColumnSet::Summary, ColumnSet::Npu, ColumnSet::All};

/// A run on a board has them from its first moments, while an estimate or a report never does.
bool hasSingleSamples(const ResultPtr& result)
{
    return result
        && (!result->latency.series.empty()
            || (result->status == RunStatus::Running && result->source == RunSource::Board));
}

} // namespace

OverviewView::OverviewView(Library& library)
    : View(ViewKind::Overview, library)
    , m_columns(new SegmentedControl(
          {{"Summary"}, {"NPU", "Cycles, and how well the NPU is used"}, {"All", "Every column"}, {"Chart"}}))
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
    m_models->hide();
    m_table->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    layout->setColumnStretch(0, 4);
    layout->setColumnStretch(1, 3);

    connect(m_columns, &SegmentedControl::chosen, this, &OverviewView::refresh);
    connect(m_models, &FigureView::keyPicked, &library, &Library::selectRun);
}

void OverviewView::refresh()
{
    const auto results = library().shownResults();
    const auto selected = library().selectedResult();
    // The lower half has the selected run's samples, or without those the chart of all models.
    const bool showsSamples = hasSingleSamples(selected);
    m_columns->setOffered(NpuSegment, !library().shownResultsWith(metric::npuTotalCycles).empty());
    m_columns->setOffered(ChartSegment, showsSamples);
    const bool showsTable = m_columns->current() != ChartSegment;
    const bool showsChart = !showsTable || !showsSamples;
    static_cast<QGridLayout*>(layout())->setRowStretch(0, showsChart ? 1 : 0);
    static_cast<QGridLayout*>(layout())->setRowStretch(2, showsSamples ? 1 : 0);
    m_table->setVisible(showsTable);
    m_models->setVisible(showsChart);
    if (showsChart)
        m_models->setFigure(library().chart(ChartKind::Models));
    if (showsTable)
        m_table->showResults(results, columnsOfSegment.at(m_columns->current()),
                             std::max(150, window()->height() * (showsChart ? 3 : 4) / 10));
    const auto checked = describePredictionChecks(checkPredictions(library().results()));
    m_predictions->setText(toQt(printable(checked)));
    m_predictions->setVisible(!checked.empty());
    m_samples->parentWidget()->setVisible(showsSamples);
    m_histogram->parentWidget()->setVisible(showsSamples);
    m_samples->setFigure(library().chart(ChartKind::Latency));
    const auto showHistogram = [this] { m_histogram->setFigure(library().chart(ChartKind::Histogram)); };
    // During a run the two charts take turns, since painting both at once holds the window up for a whole frame.
    if (selected && selected->status == RunStatus::Running)
        QTimer::singleShot(20, this, showHistogram);
    else
        showHistogram();
}

} // namespace npuscope
