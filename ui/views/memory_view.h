#pragma once

#include "ui/views/view.h"

namespace npuscope {

class FigureView;
class Halves;
class ResultsTable;

/// What each model reads from SRAM and from DDR.
class MemoryView : public View {
public:
    explicit MemoryView(Library& library);

private:
    void refresh() override;

    FigureView* m_traffic;
    FigureView* m_ratio;
    ResultsTable* m_table;
    QWidget* m_ratioCard;
    QWidget* m_tableCard;
    Halves* m_halves;
};

} // namespace npuscope
