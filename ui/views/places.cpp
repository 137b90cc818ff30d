#include "ui/views/places.h"

#include "ui/state/faults.h"
#include "ui/views/gap_page.h"
#include "ui/widgets/appearance.h"

#include <QBoxLayout>
#include <QShortcut>
#include <QStackedWidget>
#include <QTabBar>

namespace npuscope {
namespace {

QTabBar* tabBar(const char* name)
{
    auto* bar = new QTabBar;
    bar->setObjectName(toQt(name));
    bar->setAccessibleName(toQt(name));
    bar->setUsesScrollButtons(false);
    bar->setExpanding(false);
    bar->setFocusPolicy(Qt::TabFocus);
    return bar;
}

} // namespace

Places::Places(Library& library, Bench& bench, std::vector<Place> places)
    : m_library(library)
    , m_bench(bench)
    , m_steps(this, library, bench)
    , m_places(std::move(places))
    , m_placeBar(tabBar("Places"))
    , m_pageBar(tabBar("Pages"))
    , m_stack(new QStackedWidget)
    , m_gap(new GapPage)
    , m_bars(new QHBoxLayout)
{
    m_stack->addWidget(m_gap);
    m_bars->addWidget(m_placeBar);
    m_bars->addStretch();
    m_bars->addWidget(m_pageBar, 0, Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(m_bars);
    layout->addWidget(m_stack, 1);

    const auto openPlace = [this](int index) {
        if (index >= 0)
            open(m_places[index].pages.front().kind);
    };
    for (const auto& place : m_places) {
        const int index = m_placeBar->addTab(toQt(place.label));
        m_placeBar->setTabToolTip(index, QStringLiteral("Ctrl+%1").arg(index + 1));
        new QShortcut(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + index), this, this,
                      [openPlace, index] { openPlace(index); });
        for (const auto& page : place.pages) {
            if (m_stack->indexOf(page.view) < 0)
                m_stack->addWidget(page.view);
        }
    }
    new QShortcut(Qt::CTRL | Qt::Key_PageDown, this, this, [this] { step(1); });
    new QShortcut(Qt::CTRL | Qt::Key_PageUp, this, this, [this] { step(-1); });
    connect(m_placeBar, &QTabBar::currentChanged, this, openPlace);
    connect(m_placeBar, &QTabBar::tabBarClicked, this, openPlace);
    connect(m_pageBar, &QTabBar::currentChanged, this, [this](int index) { open(m_offered.at(index)); });
    connect(&library, &Library::changed, this, &Places::follow);
    connect(&bench, &Bench::changed, this, &Places::follow);
    follow();
}

void Places::open(ViewKind kind)
{
    if (kind != m_library.workspace().currentView)
        m_library.edit([&](Workspace& workspace) { workspace.currentView = kind; });
    follow();
}

QWidget& Places::currentView() const
{
    return *m_stack->currentWidget();
}

void Places::addTool(QWidget* tool)
{
    m_bars->addWidget(tool, 0, Qt::AlignTop);
}

void Places::follow()
{
    const auto current = m_library.workspace().currentView;
    const auto place = std::ranges::find_if(m_places, [&](const Place& candidate) {
        return std::ranges::count(candidate.pages, current, &Page::kind) > 0;
    });
    if (place == m_places.end())
        return;
    const QSignalBlocker quietPlaces(m_placeBar);
    const QSignalBlocker quietPages(m_pageBar);
    m_placeBar->setCurrentIndex(static_cast<int>(place - m_places.begin()));

    auto pages = place->pages;
    std::erase_if(pages, [&](const Page& page) { return page.kind != current && page.applies && !page.applies(); });
    if (!std::ranges::equal(pages, m_offered, {}, &Page::kind)) {
        m_offered.clear();
        while (m_pageBar->count() > 0)
            m_pageBar->removeTab(0);
        for (const auto& page : pages) {
            m_offered.push_back(page.kind);
            m_pageBar->setTabData(m_pageBar->addTab(toQt(page.label)), toQt(viewName(page.kind)));
        }
    }
    const auto page = std::ranges::find(pages, current, &Page::kind);
    m_pageBar->setCurrentIndex(static_cast<int>(page - pages.begin()));
    m_pageBar->setVisible(pages.size() > 1);
    showPage(*page);
}

void Places::showPage(const Page& page)
{
    QWidget* shown = page.view;
    try {
        if (auto gap = gapIn(page.kind, m_library, m_bench, m_steps)) {
            m_gap->showGap(std::move(*gap));
            shown = m_gap;
        }
    } catch (const std::exception& exception) {
        emit m_library.problemArose(problemFrom(exception, "The " + page.label + " page cannot show these results"));
    }
    // A page that is not on show has not been fitted to its results, and must not hold the window to its size.
    for (int index = 0; index < m_stack->count(); ++index) {
        const auto policy = m_stack->widget(index) == shown ? QSizePolicy::Preferred : QSizePolicy::Ignored;
        m_stack->widget(index)->setSizePolicy(policy, policy);
    }
    m_stack->setCurrentWidget(shown);
}

void Places::step(int direction)
{
    if (const int count = m_pageBar->count(); count > 0)
        open(m_offered[(m_pageBar->currentIndex() + direction + count) % count]);
}

} // namespace npuscope
