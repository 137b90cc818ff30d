#pragma once

#include "ui/state/bench.h"
#include "ui/state/replayer.h"

#include <QWidget>

class QMenu;

namespace npuscope {

class NoticeBar;
class PaneFolds;
class Places;
struct ReportFormat;

/// One open workspace on screen: the top bar, the model list, the views and the details.
class Workbench : public QWidget {
    Q_OBJECT

public:
    /// `addActions` are the window's ways to add models.
    Workbench(Workspace workspace, const QList<QAction*>& addActions);
    ~Workbench() override;

    Library& library() { return m_library; }
    Bench& bench() { return m_bench; }
    Replayer& replayer() { return m_replayer; }
    bool isBusy() const { return m_library.isLoading() || m_bench.isBusy(); }

    /// Each folds or opens a pane.
    QList<QAction*> foldActions() const;
    void showView(ViewKind view);
    /// Copy and Save for each chart in view, and the report.
    void fillExportMenu(QMenu& menu);
    void makeDeck();
    void present();
    void showProblem(const Problem& problem);

signals:
    void announced(const QString& message);

private:
    void exportReport(const ReportFormat& format);

    Library m_library;
    Bench m_bench;
    Replayer m_replayer{m_library};
    NoticeBar* m_notices;
    Places* m_places;
    PaneFolds* m_folds = nullptr;
};

} // namespace npuscope
