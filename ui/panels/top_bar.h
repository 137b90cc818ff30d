#pragma once

#include "ui/state/bench.h"

#include <QFrame>

class QComboBox;
class QLabel;
class QMenu;
class QPushButton;

namespace npuscope {

class SegmentedControl;

/// The board and its state, and the buttons that start, stop and export.
class TopBar : public QFrame {
    Q_OBJECT

public:
    TopBar(Library& library, Bench& bench);

    /// The window fills it with the charts that are in view.
    QMenu* exportMenu() const;

signals:
    void addBoardRequested();
    void boardDetailsRequested();
    void runOptionsRequested();
    void traceRequested();
    void presentRequested();

private:
    void refresh();
    void refreshBoardList();

    Library& m_library;
    Bench& m_bench;
    QComboBox* m_boards;
    QLabel* m_light;
    QLabel* m_state;
    QPushButton* m_connect;
    SegmentedControl* m_depth;
    QPushButton* m_run;
    QPushButton* m_trace;
    QPushButton* m_stop;
    QPushButton* m_export;
};

} // namespace npuscope
