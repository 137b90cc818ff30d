#pragma once

#include "ui/views/view.h"

class QStackedWidget;
class QTabBar;

namespace npuscope {

/// The middle of the window: a few places to go, each with the pages that apply to the results in hand.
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

    Places(Library& library, std::vector<Place> places);

    void open(ViewKind kind);
    QWidget& currentView() const;

private:
    void follow();
    void step(int direction);

    Library& m_library;
    std::vector<Place> m_places;
    QTabBar* m_placeBar;
    QTabBar* m_pageBar;
    QStackedWidget* m_stack;
    /// Those in the page bar.
    std::vector<ViewKind> m_offered;
};

} // namespace npuscope
