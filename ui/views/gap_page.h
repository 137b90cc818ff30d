#pragma once

#include "ui/views/gaps.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace npuscope {

class FigureView;

/// Shows a PageGap in the place of a page.
class GapPage : public QWidget {
public:
    GapPage();

    void showGap(PageGap gap);

private:
    void makeButtons();

    NextSteps m_steps;
    QLabel* m_title;
    QLabel* m_text;
    QGridLayout* m_buttons;
    FigureView* m_instead;
    QWidget* m_insteadCard;
};

} // namespace npuscope
