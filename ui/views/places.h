#pragma once

#include "ui/views/next_steps.h"
#include "ui/views/view.h"

class QBoxLayout;
class QStackedWidget;
class QTabBar;

namespace npuscope {

class GapPage;

/// The middle of the window: a few places to go, each with the pages that apply to the results in hand. A page
/// without data gives way to the buttons that get some.
class Places : public QWidget {
public:
    struct Page {
        ViewKind kind;
        std::string label;
        /// One view may show several pages.
        View* view = nullptr;
        /// Unset for a page that always does. The open page is offered in any case.
        std::function<bool()> applies;
    };
    struct Place {
        const char* label;
        /// A click on the place opens the first.
        std::vector<Page> pages;
    };

    Places(Library& library, Bench& bench, std::vector<Place> places);

    void open(ViewKind kind);
    QWidget& currentView() const;
    /// Puts a widget at the right end of the row of tabs.
    void addTool(QWidget* tool);

private:
    void follow();
    void showPage(const Page& page);
    void step(int direction);

    Library& m_library;
    Bench& m_bench;
    StepMaker m_steps;
    std::vector<Place> m_places;
    QTabBar* m_placeBar;
    QTabBar* m_pageBar;
    QStackedWidget* m_stack;
    GapPage* m_gap;
    QBoxLayout* m_bars;
    /// Those in the page bar.
    std::vector<ViewKind> m_offered;
};

} // namespace npuscope
