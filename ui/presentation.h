#pragma once

#include "core/figures/slide.h"
#include "ui/state/bench.h"
#include "ui/state/replayer.h"

#include <QWidget>

namespace npuscope {

/// One chart at a time over the whole screen, in large type and as live as the window. Left and right change the view,
/// up and down the model.
class Presentation : public QWidget {
    Q_OBJECT

public:
    Presentation(QWidget* parent, Library& library, Bench& bench, Replayer& replayer);

    const Slide& slide() const { return m_slide; }
    const QString& problem() const { return m_problem; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void refresh();
    void showProblem(const Problem& problem);
    /// To the next view that has something to show.
    void turn(int step);
    void changeModel(int step);

    Library& m_library;
    Bench& m_bench;
    Replayer& m_replayer;
    std::size_t m_page = 0;
    Slide m_slide;
    /// The latest problem, until the next key: the window's notices are hidden behind this one.
    QString m_problem;
};

} // namespace npuscope
