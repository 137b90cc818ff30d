#pragma once

#include "core/analysis/compare/comparison.h"
#include "ui/views/view.h"

class QPushButton;

namespace npuscope {

class FigureView;
class FlameView;
class SegmentedControl;
class TableView;

/// The other runs against a pinned baseline, or a trace against the one before it, and the log of what was tried.
class CompareView : public View {
public:
    explicit CompareView(Library& library);

protected:
    void refresh() override;

private:
    QWidget* makeToolbar();
    /// Offers the pages and lists that suit traces, or those that suit models.
    void offerPages(bool isOfTraces);
    /// An empty id unpins.
    void pin(const std::string& runId);
    /// `focus` is the selected run's comparison, or failing that the first.
    void showCharts(const ResultPtr& baseline, const std::vector<Comparison>& comparisons, const Comparison& focus);
    void showTables(const std::vector<Comparison>& comparisons, const Comparison& focus);

    SegmentedControl* m_chooser;
    QPushButton* m_pin;
    QPushButton* m_unpin;
    QPushButton* m_note;
    FigureView* m_chart;
    FlameView* m_flame;
    SegmentedControl* m_listed;
    TableView* m_log;
    TableView* m_changes;
    QWidget* m_tableCard;
    /// The baseline and the candidate that the flame chart shows.
    Results m_flamePair;
};

} // namespace npuscope
