#pragma once

#include "ui/state/bench.h"
#include "ui/views/view.h"

class QLabel;
class QPushButton;

namespace npuscope {

class FigureView;

/// The board's load, DDR bandwidth, temperatures and clocks, during the selected run or while it is watched.
class SystemView : public View {
public:
    SystemView(Library& library, Bench& bench);

private:
    void refresh() override;

    Bench& m_bench;
    QPushButton* m_watch;
    QLabel* m_caption;
    /// One for each kind of series.
    std::vector<FigureView*> m_charts;
};

} // namespace npuscope
