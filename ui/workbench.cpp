#include "ui/workbench.h"

#include "core/writers/report.h"
#include "ui/dialogs/board_dialogs.h"
#include "ui/dialogs/deck_dialog.h"
#include "ui/dialogs/export_chart_dialog.h"
#include "ui/dialogs/login_dialogs.h"
#include "ui/dialogs/run_options_dialog.h"
#include "ui/dialogs/save_model_dialogs.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/dialogs/trace_dialog.h"
#include "ui/pane_folds.h"
#include "ui/panels/details_panel.h"
#include "ui/panels/inspector_panel.h"
#include "ui/panels/model_panel.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/top_bar.h"
#include "ui/preferences.h"
#include "ui/presentation.h"
#include "ui/views/arrangement.h"
#include "ui/widgets/appearance.h"
#include "ui/widgets/figure_view.h"

#include <QBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QSplitter>
#include <QStackedWidget>

namespace npuscope {
namespace {

/// The inspector takes the place of the model's details while a part of the model is selected.
QWidget* makeRightPane(Library& library)
{
    auto* pane = new QStackedWidget;
    auto* inspector = new InspectorPanel(library);
    pane->addWidget(new DetailsPanel(library));
    pane->addWidget(inspector);
    QObject::connect(inspector, &InspectorPanel::filled, pane,
                     [pane](bool hasContent) { pane->setCurrentIndex(hasContent ? 1 : 0); });
    return pane;
}

} // namespace

Workbench::Workbench(Workspace workspace, const QList<QAction*>& addActions)
    : m_library(std::move(workspace))
    , m_bench(m_library, dialogPrompts(this))
    , m_notices(new NoticeBar)
    , m_places(new Places(m_library, m_bench, arrangeViews(m_library, m_bench)))
{
    auto* topBar = new TopBar(m_library, m_bench);
    connect(topBar, &TopBar::addBoardRequested, this, [this] { editBoard(this, m_bench, std::nullopt); });
    connect(topBar, &TopBar::boardDetailsRequested, this, [this] { showBoardDetails(this, m_bench); });
    connect(topBar, &TopBar::traceRequested, this, [this] { askWhatToTrace(this, m_library, m_bench); });
    connect(topBar, &TopBar::presentRequested, this, &Workbench::present);
    connect(topBar, &TopBar::runOptionsRequested, this,
            [this] { editRunOptions(this, m_library, featuresOf(m_bench.current())); });
    connect(topBar->exportMenu(), &QMenu::aboutToShow, this, [this, topBar] { fillExportMenu(*topBar->exportMenu()); });

    auto* splitter = new QSplitter;
    splitter->setHandleWidth(8);
    auto* models = new ModelPanel(m_library, m_bench, addActions);

    splitter->addWidget(card(models));
    splitter->addWidget(m_places);
    splitter->addWidget(card(makeRightPane(m_library)));
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({212, 800, 236});
    preferences::rememberSizes(*splitter, "panels");
    splitter->setChildrenCollapsible(false);
    m_folds = new PaneFolds(m_library, *m_places, *splitter->widget(0), *splitter->widget(2));
    m_places->addTool(m_folds);
    preferences::rememberSizes(*m_places->findChild<QSplitter*>(QStringLiteral("Chart and table")), "layers");

    auto* body = new QVBoxLayout;
    body->setContentsMargins(8, 8, 8, 8);
    body->setSpacing(8);
    body->addWidget(m_notices);
    auto* replayMark = plainLabel(
        QStringLiteral("Replay of a saved run, at its original pace. Nothing is being measured."), "warning");
    replayMark->hide();
    body->addWidget(replayMark);
    connect(&m_replayer, &Replayer::changed, this,
            [this, replayMark] { replayMark->setVisible(m_replayer.isPlaying()); });
    body->addWidget(splitter, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(topBar);
    layout->addLayout(body, 1);

    connect(&m_library, &Library::problemArose, this, &Workbench::showProblem);
    connect(&m_bench, &Bench::problemArose, this, &Workbench::showProblem);
    connect(&m_bench, &Bench::workRequested, m_notices, &NoticeBar::dismiss);
    for (auto* chart : findChildren<FigureView*>()) {
        connect(chart, &FigureView::exportRequested, this, [chart] { askHowToExportChart(*chart); });
        connect(chart, &FigureView::exported, this, &Workbench::announced);
    }
}

/// The panels refer to the library and the bench, which as members would go before any child.
Workbench::~Workbench()
{
    m_library.disconnect(this);
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QList<QAction*> Workbench::foldActions() const
{
    return m_folds->foldActions();
}

void Workbench::showView(ViewKind view)
{
    m_places->open(view);
}

void Workbench::fillExportMenu(QMenu& menu)
{
    menu.clear();
    for (auto* chart : m_places->currentView().findChildren<FigureView*>()) {
        if (!chart->isVisible() || chart->figure().isEmpty())
            continue;
        menu.addAction(QStringLiteral("Copy “%1”").arg(chart->objectName()), chart, &FigureView::copyImage);
        menu.addAction(QStringLiteral("Export “%1”…").arg(chart->objectName()), chart, &FigureView::exportRequested);
        menu.addSeparator();
    }
    const bool hasResults = !m_library.results().empty();
    menu.addAction(QStringLiteral("Make a Deck…"), this, &Workbench::makeDeck)->setEnabled(hasResults);
    const auto selected = m_library.selectedResult();
    for (const auto& format : reportFormats()) {
        if (format.id == "mlia") {
            menu.addAction(QStringLiteral("Save the Selected Run for MLIA…"), this,
                           [this, selected, format] {
                               saveReport(this, {.results = {selected}}, format, {},
                                          std::bind_front(&Workbench::announced, this));
                           })
                ->setEnabled(selected != nullptr);
        } else if (format.id != "pptx") {
            menu.addAction(toQt("Save Report as " + format.label + "…"), this, [this, format] { exportReport(format); })
                ->setEnabled(hasResults);
        }
    }
    menu.addSeparator();
    menu.addAction(QStringLiteral("Save the Compiled Model…"), this,
                   [this, selected] { askToSaveCompiledModel(this, m_library.workspace(), *selected); })
        ->setEnabled(selected && wasCompiledForRun(*selected));
}

void Workbench::exportReport(const ReportFormat& format)
{
    m_library.withCurrentReport([this, format](const Report& report) {
        if (!report.results.empty())
            saveReport(this, report, format, {}, std::bind_front(&Workbench::announced, this));
    });
}

void Workbench::makeDeck()
{
    m_library.withCurrentReport([this](const Report& report) {
        if (!report.results.empty())
            askForDeck(this, m_library, report, std::bind_front(&Workbench::announced, this));
    });
}

void Workbench::present()
{
    auto* presentation = new Presentation(this, m_library, m_bench, m_replayer);
    presentation->setScreen(screen());
    presentation->showFullScreen();
    presentation->activateWindow();
}

void Workbench::showProblem(const Problem& problem)
{
    m_notices->add(problem);
}

} // namespace npuscope
