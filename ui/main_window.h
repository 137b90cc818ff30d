#pragma once

#include "ui/dialogs/simple_dialogs.h"
#include "ui/workbench.h"

#include <QMainWindow>

class QLabel;
class QMenu;
class QProgressBar;

namespace npuscope {

/// The application's window: menus and status bar around the workspace that is open.
class MainWindow : public QMainWindow, public InputHolder {
public:
    /// Throws BadInput when the workspace cannot be opened.
    explicit MainWindow(const Path& workspaceFolder);

    Workbench& workbench() { return *m_workbench; }
    /// Adds files as a drop would, and measures the models among them that have no result.
    void openPaths(const std::vector<Path>& paths);
    void trySamples();
    std::vector<Path> inputFiles() const override { return m_workbench->library().inputFiles(); }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void openWorkspace(const Path& folder);
    /// A problem is shown, and the open workspace stays.
    void switchWorkspace(const std::function<Path()>& prepare);
    void makeFileMenu();
    void makeBoardMenu();
    void makeViewMenu();
    void makeHelpMenu();
    void makeStatusBar();
    void showProgress(const Progress& progress);
    void showBoardLog();

    Workbench* m_workbench = nullptr;
    QList<QAction*> m_addActions;
    QMenu* m_viewMenu = nullptr;
    QLabel* m_status;
    QProgressBar* m_progress;
};

} // namespace npuscope
