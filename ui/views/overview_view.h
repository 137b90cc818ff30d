#pragma once

#include "ui/views/view.h"

class QLabel;

namespace npuscope {

class FigureView;
class Halves;
class ResultsTable;
class SegmentedControl;

/// All models side by side, and the selected one's samples.
class OverviewView : public View {
public:
    explicit OverviewView(Library& library);

private:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;
    void showSelectedRun(bool showsModelsChart);

    SegmentedControl* m_columns;
    ResultsTable* m_table;
    FigureView* m_models;
    QLabel* m_predictions;
    FigureView* m_samples;
    FigureView* m_histogram;
    /// For a run that has no samples, such as an estimate.
    FigureView* m_instead;
    Halves* m_halves;
};

} // namespace npuscope
