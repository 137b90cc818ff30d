#include "ui/views/compare_view.h"

#include "core/analysis/compare/trace_pairs.h"
#include "core/analysis/compare/tuning.h"
#include "core/figures/before_after_figure.h"
#include "core/figures/comparison_captions.h"
#include "core/figures/comparison_figures.h"
#include "core/text/strings.h"
#include "ui/dialogs/experiment_dialog.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/flame_view.h"
#include "ui/widgets/segmented_control.h"
#include "ui/widgets/table_view.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QSplitter>

namespace npuscope {
namespace {

enum ComparePage { TimePage, LayersPage, AccuracyPage };
enum CompareList { LogList, LayersList, StagesList, FunctionsList, MetricsList };

Table changesTable(int listed, const Comparison& comparison)
{
    if (listed == LayersList)
        return layerChangesTable(comparison);
    if (listed == StagesList)
        return stageChangesTable(comparison);
    return listed == FunctionsList ? functionChangesTable(comparison) : metricChangesTable(comparison);
}

/// The trace before this one, or this one itself if it is the first of several; null for a lone one.
ResultPtr impliedBaseline(const ResultPtr& trace, const Results& history)
{
    if (auto earlier = earlierTrace(*trace, history))
        return earlier;
    return isFinishedTrace(trace) && std::ranges::count_if(history, isFinishedTrace) > 1 ? trace : nullptr;
}

} // namespace

CompareView::CompareView(Library& library)
    : View(ViewKind::Compare, library)
    , m_chooser(new SegmentedControl({{"Time", "Each run against the baseline"},
                                      {"Layers", "The selected run's layers against the baseline's"},
                                      {"Accuracy", "Accuracy against time"}}))
    , m_pin(styledButton("Pin as baseline", nullptr, "Judge the other runs against the selected one"))
    , m_unpin(styledButton("Unpin", "flat", "Compare with nothing"))
    , m_note(
          styledButton("Change and accuracy…", nullptr, "Record what was changed in the selected run, and its score"))
    , m_chart(new FigureView("Comparison"))
    , m_flame(new FlameView)
    , m_listed(new SegmentedControl({{"Experiment log"},
                                     {"Layer changes", "Of the selected run, largest first"},
                                     {"Stage changes", "Of the selected trace's mean frame"},
                                     {"Function changes", "Of the selected trace's mean frame, largest first"},
                                     {"Metric changes", "Of the selected run"}}))
    , m_log(new TableView("Experiment log table", false))
    , m_changes(new TableView("Changes table"))
    , m_tableCard(toolCard(m_listed, {m_log, m_changes}))
{
    m_flame->setObjectName(QStringLiteral("Layer differences"));
    m_flame->setAccessibleName(m_flame->objectName());

    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(8);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(toolCard(makeToolbar(), {m_chart, m_flame}));
    splitter->addWidget(m_tableCard);
    splitter->setSizes({630, 370});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);

    const auto selectRun = [&library](const std::string& id) { library.selectRun(id); };
    connect(m_chart, &FigureView::keyPicked, this, selectRun);
    connect(m_log, &TableView::keyPicked, this, selectRun);
    connect(m_changes, &TableView::keyPicked, this, [this](const std::string& key) {
        if (const auto item = parseCount(key); item && m_flame->isVisible())
            m_flame->navigate(
                [&](FlameNavigator& navigator) { navigator.selectItem(static_cast<std::uint32_t>(*item)); });
    });
    connect(m_chooser, &SegmentedControl::chosen, this, [this](int page) {
        m_listed->setCurrent(page == LayersPage ? LayersList : LogList);
        refresh();
    });
    connect(m_listed, &SegmentedControl::chosen, this, &CompareView::refresh);
    connect(m_pin, &QPushButton::clicked, this, [this] { pin(selectedRunId()); });
    connect(m_unpin, &QPushButton::clicked, this, [this] { pin({}); });
    connect(m_note, &QPushButton::clicked, this, [this, &library] {
        if (const auto selected = library.selectedResult())
            askForExperiment(this, library, selected);
    });
}

QWidget* CompareView::makeToolbar()
{
    auto* toolbar = new QWidget;
    toolbar->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    auto* layout = new QHBoxLayout(toolbar);
    layout->setContentsMargins({});
    layout->addWidget(m_chooser);
    layout->addStretch();
    layout->addWidget(m_unpin);
    layout->addWidget(m_pin);
    layout->addWidget(m_note);
    return toolbar;
}

void CompareView::pin(const std::string& runId)
{
    library().edit([&](Workspace& workspace) { workspace.baselineRun = runId; });
}

void CompareView::offerPages(bool isOfTraces)
{
    m_chooser->setOffered(LayersPage, !isOfTraces);
    m_listed->setOffered(LayersList, !isOfTraces);
    m_listed->setOffered(StagesList, isOfTraces);
    m_listed->setOffered(FunctionsList, isOfTraces);
}

void CompareView::refresh()
{
    const auto pinned = library().resultWithId(library().workspace().baselineRun);
    const auto selected = library().selectedResult();
    const bool isFinished = selected && selected->status != RunStatus::Running;
    m_pin->setEnabled(isFinished && selected != pinned && comparedTime(*selected));
    m_unpin->setVisible(pinned != nullptr);
    m_note->setEnabled(isFinished);

    auto baseline = pinned;
    auto candidates = library().results();
    const auto trace = selected && selected->application ? library().frameTrace() : nullptr;
    if (trace && !isFinishedTrace(pinned)) {
        const auto history = library().history(trace->name);
        if (const auto implied = impliedBaseline(trace, history)) {
            baseline = implied;
            candidates = history;
        }
    }
    // Variants are compared with their original unless another baseline is pinned.
    const auto tunings = tuningsOf(candidates);
    if (const auto* tuning = selected && !baseline ? tuningFor(*selected, tunings) : nullptr) {
        baseline = tuning->original;
        candidates.clear();
        std::ranges::transform(tuning->variants, std::back_inserter(candidates), &PricedVariant::run);
    }
    const auto comparisons = comparisonsWith(baseline, candidates);
    auto focus = comparisons.empty() ? Comparison{} : comparisons.front();
    if (const auto pair = beforeAndAfter(trace, pinned, candidates))
        focus = *pair;
    else if (baseline && isFinished && selected != baseline && !isFailedTrace(*selected)
             && selected->isOfModel() == baseline->isOfModel())
        focus = compare(baseline, selected);
    offerPages(baseline && !baseline->isOfModel());
    showCharts(baseline, comparisons, focus);
    showTables(comparisons, focus);
}

void CompareView::showCharts(const ResultPtr& baseline, const std::vector<Comparison>& comparisons,
                             const Comparison& focus)
{
    const int page = m_chooser->current();
    m_chart->setVisible(page != LayersPage);
    m_flame->setVisible(page == LayersPage);
    if (page == LayersPage) {
        // Drawing the same pair again would lose the zoom.
        const Results pair{focus.baseline, focus.candidate};
        if (std::exchange(m_flamePair, pair) != pair)
            m_flame->setFigure(differenceFlameFigure(focus));
    } else if (page == AccuracyPage) {
        m_chart->setFigure(library().chart(ChartKind::Accuracy));
    } else if (focus.isOfFrames()) {
        m_chart->setFigure(beforeAfterFigure(focus));
    } else {
        m_chart->setFigure(baseline && comparisons.empty() ? loneBaselineFigure(*baseline)
                                                           : comparisonFigure(comparisons));
    }
}

void CompareView::showTables(const std::vector<Comparison>& comparisons, const Comparison& focus)
{
    const int listed = m_listed->current();
    m_tableCard->setVisible(!comparisons.empty());
    m_log->setVisible(listed == LogList);
    m_changes->setVisible(listed != LogList);
    m_log->setTable(comparisonTable(comparisons));
    m_log->selectKey(selectedRunId());
    if (listed != LogList)
        m_changes->setTable(changesTable(listed, focus));
}

} // namespace npuscope
