#include "ui/main_window.h"

#include "core/store/path_text.h"
#include "core/text/strings.h"
#include "ui/dialogs/board_dialogs.h"
#include "ui/dialogs/example_trace.h"
#include "ui/dialogs/fetch_dialog.h"
#include "ui/dialogs/help_dialog.h"
#include "ui/dialogs/manual_window.h"
#include "ui/dialogs/run_options_dialog.h"
#include "ui/dialogs/simple_dialogs.h"
#include "ui/dialogs/trace_dialog.h"
#include "ui/dialogs/try_samples.h"
#include "ui/preferences.h"
#include "ui/widgets/short_label.h"

#include <QActionGroup>
#include <QDropEvent>
#include <QLabel>
#include <QMenuBar>
#include <QMimeData>
#include <QProgressBar>
#include <QPushButton>
#include <QStatusBar>

namespace npuscope {

MainWindow::MainWindow(const Path& workspaceFolder)
    : m_status(new ShortLabel)
    , m_progress(new QProgressBar)
{
    adoptOwnWorkspace(preferences::defaultWorkspace(),
                      std::ranges::count(preferences::recentWorkspaces(), preferences::defaultWorkspace()) > 0);
    setAcceptDrops(true);
    if (!restoreGeometry(preferences::layout(QStringLiteral("geometry"))))
        resize(1280, 720);
    makeFileMenu();
    makeBoardMenu();
    makeViewMenu();
    makeHelpMenu();
    makeStatusBar();
    openWorkspace(workspaceFolder);
}

void MainWindow::openWorkspace(const Path& folder)
{
    auto workspace = loadWorkspace(folder);
    if (m_workbench && m_workbench->library().workspace().folder == workspace.folder)
        return;
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete std::exchange(m_workbench, nullptr);
    setWindowTitle(toQt(printable((workspace.folder / "").parent_path().filename().string()) + " — npuscope"));
    m_workbench = new Workbench(std::move(workspace), m_addActions);
    setCentralWidget(m_workbench);
    m_viewMenu->addActions(m_workbench->foldActions());
    m_workbench->findChild<QWidget*>(QStringLiteral("Models"))->setFocus();

    auto& bench = m_workbench->bench();
    connect(&bench, &Bench::progressed, this, &MainWindow::showProgress);
    connect(&bench, &Bench::changed, this, [this, &bench] {
        if (!bench.isBusy() && !m_progress->isHidden())
            showProgress({});
    });
    offerFetchWhenNeeded(m_workbench, m_workbench->library(), bench);
    connect(m_workbench, &Workbench::announced, m_status, &QLabel::setText);
    showProgress({});
}

void MainWindow::switchWorkspace(const std::function<Path()>& prepare)
{
    try {
        openWorkspace(prepare());
        preferences::setWorkspace(m_workbench->library().workspace().folder);
    } catch (const Failure& failure) {
        m_workbench->showProblem(failure.problem());
    }
}

void MainWindow::openPaths(const std::vector<Path>& paths)
{
    m_workbench->library().addPaths(paths, [this](const std::vector<std::string>& names) {
        for (const auto& name : names)
            m_workbench->bench().measureIfNew(name);
    });
}

void MainWindow::trySamples()
{
    npuscope::trySamples(m_workbench, m_workbench->library(), m_workbench->bench());
}

void MainWindow::makeFileMenu()
{
    auto* menu = menuBar()->addMenu(QStringLiteral("&File"));
    const auto add = [this](const std::vector<Path>& paths) { m_workbench->library().addPaths(paths); };
    m_addActions = {
        menu->addAction(QStringLiteral("Add &Files…"), QKeySequence::Open, this,
                        [this, add] { askForFiles(this, add); }),
        menu->addAction(
            QStringLiteral("Add a F&older…"), this,
            [this, add] { askForFolder(this, "Add a Folder", [add](const Path& folder) { add({folder}); }); }),
        menu->addAction(QStringLiteral("Add from the &Board…"), Qt::CTRL | Qt::Key_B, this,
                        [this] { pickBoardModels(this, m_workbench->library(), m_workbench->bench()); }),
        menu->addAction(QStringLiteral("Add the &Samples"), this, [this] { m_workbench->library().addSamples(); }),
    };
    menu->addSeparator();
    menu->addAction(QStringLiteral("Open or Create a &Workspace…"), Qt::CTRL | Qt::SHIFT | Qt::Key_O, this, [this] {
        askForFolder(this, "Choose a Workspace or an Empty Folder",
                     [this](const Path& folder) { switchWorkspace([&] { return folder; }); });
    });
    auto* recent = menu->addMenu(QStringLiteral("&Recent Workspaces"));
    connect(menu, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const auto& folder : preferences::recentWorkspaces())
            recent->addAction(toQt(folder.string()).replace(u'&', QStringLiteral("&&")), this,
                              [this, folder] { switchWorkspace([&] { return folder; }); });
        recent->setEnabled(!recent->isEmpty());
    });
    menu->addAction(QStringLiteral("Open the &Default Workspace"), this,
                    [this] { switchWorkspace(preferences::defaultWorkspace); });
    menu->addAction(QStringLiteral("Open the &Example Workspace"), this,
                    [this] { switchWorkspace(preferences::exampleWorkspace); });
    menu->addSeparator();
    menu->addAction(QStringLiteral("&Make a Deck…"), Qt::CTRL | Qt::Key_D, this, [this] { m_workbench->makeDeck(); });
    auto* exports = menu->addMenu(QStringLiteral("E&xport"));
    connect(exports, &QMenu::aboutToShow, this, [this, exports] { m_workbench->fillExportMenu(*exports); });
    menu->addSeparator();
    menu->addAction(QStringLiteral("&Quit"), Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::makeBoardMenu()
{
    const auto bench = [this]() -> Bench& { return m_workbench->bench(); };
    auto* menu = menuBar()->addMenu(QStringLiteral("&Board"));
    menu->addAction(QStringLiteral("&Add…"), this, [=, this] { editBoard(this, bench(), std::nullopt); });
    auto* edit = menu->addAction(QStringLiteral("&Edit…"), this,
                                 [=, this] { editBoard(this, bench(), bench().current().config()); });
    auto* remove = menu->addAction(QStringLiteral("&Remove"), this,
                                   [=] { bench().removeBoard(bench().current().config().displayName()); });
    menu->addSeparator();
    auto* connectBoard = menu->addAction(QStringLiteral("&Connect"), this, [=] { bench().connectCurrent(); });
    auto* disconnectBoard = menu->addAction(QStringLiteral("&Disconnect"), this, [=] { bench().disconnectCurrent(); });
    auto* details = menu->addAction(QStringLiteral("De&tails…"), this, [=, this] { showBoardDetails(this, bench()); });
    menu->addAction(QStringLiteral("&Self-Test"), this, [=, this] { startSelfTest(this, bench()); });
    connect(menu, &QMenu::aboutToShow, this, [=, this] {
        const auto& connection = bench().current();
        const bool isSaved = std::ranges::count(m_workbench->library().workspace().boards, connection.config()) > 0;
        const bool isConnected = connection.state() == BoardConnection::State::Connected;
        edit->setEnabled(isSaved);
        remove->setEnabled(isSaved);
        connectBoard->setEnabled(!isConnected);
        disconnectBoard->setEnabled(isConnected);
        details->setEnabled(isConnected);
    });

    auto* run = menuBar()->addMenu(QStringLiteral("&Run"));
    run->addAction(QStringLiteral("&Run the Ticked Models"), Qt::Key_F5, this, [=] { bench().measureTicked(); });
    run->addAction(QStringLiteral("&Trace…"), Qt::CTRL | Qt::Key_T, this,
                   [=, this] { askWhatToTrace(this, m_workbench->library(), bench()); });
    run->addAction(QStringLiteral("Trace &Again"), Qt::CTRL | Qt::SHIFT | Qt::Key_T, this,
                   [=] { bench().traceShownAgain(); });
    run->addAction(QStringLiteral("Trace the &Example"), this,
                   [=, this] { traceExample(m_workbench, m_workbench->library(), bench()); });
    run->addAction(QStringLiteral("&Stop"), Qt::SHIFT | Qt::Key_F5, this, [=] { bench().stop(); });
    auto* replay = run->addAction(QStringLiteral("Re&play the Selected Run"), Qt::CTRL | Qt::Key_R, this, [this] {
        auto& replayer = m_workbench->replayer();
        if (replayer.isPlaying())
            replayer.stop();
        else
            replayer.start(m_workbench->library().selectedResult());
    });
    connect(run, &QMenu::aboutToShow, this, [this, replay] {
        const bool isPlaying = m_workbench->replayer().isPlaying();
        replay->setText(isPlaying ? QStringLiteral("End the Re&play") : QStringLiteral("Re&play the Selected Run"));
        replay->setEnabled(isPlaying || Replayer::canReplay(m_workbench->library().selectedResult()));
    });
    connect(run, &QMenu::aboutToHide, this, [replay] { replay->setEnabled(true); });
    run->addAction(QStringLiteral("&Options…"), this, [this] {
        editRunOptions(this, m_workbench->library(), featuresOf(m_workbench->bench().current()));
    });
    run->addAction(QStringLiteral("&Fetch Vela and the Runtimes…"), this,
                   [this] { offerFetch(m_workbench, m_workbench->bench(), [] {}); });
}

void MainWindow::makeViewMenu()
{
    auto* menu = m_viewMenu = menuBar()->addMenu(QStringLiteral("&View"));
    menu->addAction(QStringLiteral("&Present"), Qt::Key_F11, this, [this] { m_workbench->present(); });
    menu->addSeparator();
    auto* group = new QActionGroup(menu);
    for (const auto& entry : {std::pair{"&System Theme", ThemeChoice::System},
                              {"&Light", ThemeChoice::Light},
                              {"&Dark", ThemeChoice::Dark}}) {
        auto* action = group->addAction(menu->addAction(toQt(entry.first), this, [this, choice = entry.second] {
            preferences::setTheme(choice);
            applyTheme(choice);
            emit m_workbench->library().changed();
        }));
        action->setCheckable(true);
        action->setChecked(entry.second == preferences::theme());
    }
    menu->addSeparator();
}

void MainWindow::makeHelpMenu()
{
    auto* menu = menuBar()->addMenu(QStringLiteral("&Help"));
    menu->addAction(QStringLiteral("&Manual"), Qt::Key_F1, this, [this] { showManual(this); });
    menu->addAction(QStringLiteral("&Keys and About"), Qt::SHIFT | Qt::Key_F1, this, [this] { showHelp(this); });
}

void MainWindow::makeStatusBar()
{
    m_status->setObjectName(QStringLiteral("Status"));
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_progress->setFixedWidth(180);
    m_progress->setTextVisible(false);
    auto* log = styledButton("Board log", "flat", "What the runtime printed during the selected run");
    connect(log, &QPushButton::clicked, this, &MainWindow::showBoardLog);
    statusBar()->setContentsMargins(8, 0, 0, 0);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(m_status, 1);
    statusBar()->addPermanentWidget(m_progress);
    statusBar()->addPermanentWidget(log);
}

void MainWindow::showProgress(const Progress& progress)
{
    constexpr int steps = 1000;
    m_status->setText(progress.step.empty() ? QStringLiteral("Ready")
                                            : toQt(printable(joined({progress.step, progress.detail}, ", "))));
    m_progress->setVisible(!progress.step.empty());
    m_progress->setMaximum(progress.fraction ? steps : 0);
    m_progress->setValue(static_cast<int>(progress.fraction.value_or(0) * steps));
}

void MainWindow::showBoardLog()
{
    const auto result = m_workbench->library().selectedResult();
    if (!result)
        showText(this, "Board log", "Select a model that has been measured.");
    else if (result->vendorLog.empty())
        showText(this, "Board log", "The runtime printed nothing during this run.");
    else
        showText(this, "Board log", result->vendorLog);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (std::ranges::any_of(event->mimeData()->urls(), &QUrl::isLocalFile))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    std::vector<Path> paths;
    for (const auto& url : event->mimeData()->urls()) {
        // toLocalFile() would lose the bytes of a name that is not UTF-8.
        if (url.isLocalFile())
            paths.emplace_back(percentDecoded(url.path(QUrl::FullyEncoded).toStdString()));
    }
    if (paths.size() == 1 && isWorkspace(paths[0]))
        switchWorkspace([&] { return paths[0]; });
    else
        m_workbench->library().addPaths(paths);
    event->acceptProposedAction();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    preferences::setLayout(QStringLiteral("geometry"), saveGeometry());
    QMainWindow::closeEvent(event);
}

} // namespace npuscope
