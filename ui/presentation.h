#pragma once

#include "core/writers/deck.h"
#include "ui/state/bench.h"
#include "ui/state/replayer.h"

#include <QWidget>

namespace npuscope {

/// The brief deck over the whole screen, as live as the window, and after it the charts of the selected model.
class Presentation : public QWidget {
    Q_OBJECT

public:
    Presentation(QWidget* parent, Library& library, Bench& bench, Replayer& replayer);

    const Slide& slide() const { return m_slide; }
    /// "2 / 6" within the deck.
    std::string pageLabel() const;
    const QString& problem() const { return m_problem; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    /// Stays on the page that is shown, wherever that now is.
    void followReport();
    void refresh();
    void showProblem(const Problem& problem);
    /// To the next page that has something to show.
    void turn(int step);
    void changeModel(int step);

    Library& m_library;
    Bench& m_bench;
    Replayer& m_replayer;
    std::vector<DeckPage> m_story;
    /// The charts that follow the story, without those that it has itself.
    std::vector<ChartKind> m_charts;
    /// Counts through both.
    std::size_t m_page = 0;
    Slide m_slide;
    /// The latest problem, until the next key: the window's notices are hidden behind this one.
    QString m_problem;
};

} // namespace npuscope
