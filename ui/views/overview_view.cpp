#include "ui/views/overview_view.h"

#include "core/figures/model_overview.h"
#include "core/figures/prediction_tables.h"
#include "core/text/strings.h"
#include "ui/views/results_table.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"
#include "ui/widgets/halves.h"
#include "ui/widgets/segmented_control.h"

#include <QBoxLayout>
#include <QLabel>
#include <QResizeEvent>
#include <QTimer>

#include <array>

namespace npuscope {
namespace {

enum OverviewSegment : std::uint8_t { SummarySegment, NpuSegment, AllSegment, ChartSegment };

constexpr std::array columnsOfSegment{ColumnSet::Summary, ColumnSet::Npu, ColumnSet::All};

/// For the selected model's charts and the segments, in pixels.
constexpr int roomBelowTable = 310;
/// For the segments and two lines of remarks.
constexpr int roomAroundTable = 100;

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
    , m_instead(new FigureView("Selected model"))
    , m_halves(new Halves(new QWidget, new QWidget))
{
    m_predictions->setObjectName("Predictions against the board");
    m_predictions->setContentsMargins(8, 0, 8, 0);
    // The table follows the height that there is, and so must not hold the window open.
    setMinimumHeight(roomBelowTable + 120);
    auto* above = new QVBoxLayout(m_halves->widget(0));
    above->setContentsMargins({});
    above->setSpacing(8);
    above->addWidget(toolCard(m_columns, {m_table, m_models}), 1);
    above->addWidget(m_predictions);
    auto* below = new QHBoxLayout(m_halves->widget(1));
    below->setContentsMargins({});
    below->setSpacing(8);
    below->addWidget(card(m_samples), 4);
    below->addWidget(card(m_histogram), 3);
    below->addWidget(card(m_instead), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_halves);
    m_models->hide();
    m_instead->parentWidget()->hide();

    connect(m_columns, &SegmentedControl::chosen, this, &OverviewView::refresh);
    connect(m_halves, &Halves::foldChanged, this, &OverviewView::refresh, Qt::QueuedConnection);
    for (auto* chart : {m_models, m_instead})
        connect(chart, &FigureView::keyPicked, &library, &Library::selectRun);
}

void OverviewView::resizeEvent(QResizeEvent* event)
{
    if (isVisible() && event->size().height() != event->oldSize().height())
        refresh();
}

void OverviewView::refresh()
{
    const auto results = library().shownResults();
    m_columns->setOffered(NpuSegment, appliesTo(ColumnSet::Npu, results));
    const bool showsChart = m_columns->current() == ChartSegment || results.empty();
    m_table->setVisible(!showsChart);
    m_models->setVisible(showsChart);
    const int roomForTable = height() - (m_halves->isEitherFolded() ? roomAroundTable : roomBelowTable);
    if (showsChart)
        m_models->setFigure(library().chartOfSelection(ChartKind::Models));
    else
        m_table->showResults(results, columnsOfSegment.at(m_columns->current()), std::max(120, roomForTable));
    const auto checked = describePredictionChecks(checkPredictions(library().results()));
    m_predictions->setText(toQt(printable(checked)));
    m_predictions->setVisible(!checked.empty());
    showSelectedRun(showsChart);
    m_halves->setSnug(showsChart ? Halves::Snug::Neither : Halves::Snug::Upper);
}

void OverviewView::showSelectedRun(bool showsModelsChart)
{
    const auto selected = library().selectedResult();
    const bool isRunning = selected && selected->status == RunStatus::Running;
    // A run on a board has samples from its first moments, while an estimate or a report never does.
    const bool hasSamples =
        selected && (!selected->latency.series.empty() || (isRunning && selected->source == RunSource::Board));
    Figure instead;
    if (!hasSamples) {
        if (selected && selected->isOfModel() && (selected->headlineTime() || !selected->layers.empty()))
            instead = library().chart(ChartKind::Operators);
        m_instead->setObjectName(instead.isEmpty() ? m_models->objectName() : QStringLiteral("Time by operator type"));
        if (instead.isEmpty() && !showsModelsChart)
            instead = library().chartOfSelection(ChartKind::Models);
    }
    m_instead->parentWidget()->setVisible(!hasSamples && (!instead.isEmpty() || !showsModelsChart));
    m_samples->parentWidget()->setVisible(hasSamples);
    m_histogram->parentWidget()->setVisible(hasSamples);
    m_halves->widget(1)->setVisible(hasSamples || !m_instead->parentWidget()->isHidden());
    m_instead->setFigure(std::move(instead));
    m_samples->setFigure(library().chart(ChartKind::Latency));
    const auto showHistogram = [this] { m_histogram->setFigure(library().chart(ChartKind::Histogram)); };
    // During a run the two charts take turns, since painting both at once holds the window up for a whole frame.
    if (isRunning)
        QTimer::singleShot(20, this, showHistogram);
    else
        showHistogram();
}

} // namespace npuscope
