#pragma once

#include "ui/state/bench.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace npuscope {

/// Above a traced frame: how it compares with the trace before it, why the last trace failed, and Trace again.
class TraceBar : public QWidget {
public:
    /// `script` shares the row, and has all of it while there is no trace.
    TraceBar(Library& library, Bench& bench, QWidget* script);

    /// `trace` gives the frame, and is null for a described one.
    void showTrace(const ResultPtr& trace);

private:
    void showVerdict();
    void showFailure();
    void enableTracing();

    Library& m_library;
    Bench& m_bench;
    QWidget* m_script;
    QLabel* m_verdict;
    QLabel* m_detail;
    QLabel* m_caveat;
    QLabel* m_failure;
    QPushButton* m_compare;
    QPushButton* m_again;
    ResultPtr m_trace;
    /// A failed trace that the user should know of; it may be `m_trace`.
    ResultPtr m_failed;
};

} // namespace npuscope
