#include "ui/pane_folds.h"

#include "ui/preferences.h"
#include "ui/views/places.h"
#include "ui/widgets/appearance.h"

#include <QAction>
#include <QBoxLayout>
#include <QPainter>
#include <QPushButton>
#include <QSplitter>

namespace npuscope {
namespace {

struct FoldControl {
    const char* name;
    Qt::Key key;
    /// The pane's part of a 14 x 12 picture of the window.
    QRect part;
};

constexpr std::array<FoldControl, 4> foldControls{{{"Model List", Qt::Key_F6, {0, 0, 5, 12}},
                                                   {"Upper Pane", Qt::Key_F7, {0, 0, 14, 5}},
                                                   {"Lower Pane", Qt::Key_F8, {0, 7, 14, 5}},
                                                   {"Details Pane", Qt::Key_F9, {9, 0, 5, 12}}}};

/// A small picture of the window, in which the pane is filled while it is open.
class FoldButton : public QPushButton {
public:
    FoldButton(QAction* action, const FoldControl& control)
        : m_action(action)
        , m_part(control.part)
    {
        setObjectName(action->text());
        setAccessibleName(action->text());
        setToolTip(
            QStringLiteral("Fold or open the %1 (%2)").arg(action->text().toLower(), action->shortcut().toString()));
        setProperty("role", QStringLiteral("flat"));
        setFocusPolicy(Qt::TabFocus);
        setFixedWidth(24);
        connect(this, &QPushButton::clicked, action, &QAction::trigger);
        connect(action, &QAction::changed, this, [this] {
            setEnabled(m_action->isEnabled());
            update();
        });
    }

protected:
    void paintEvent(QPaintEvent* event) override
    {
        QPushButton::paintEvent(event);
        const auto& theme = currentTheme();
        const auto ink = theme.tint(theme.muted, isEnabled() ? 0.9 : 0.35);
        QPainter painter(this);
        painter.translate(QPoint((width() - 15) / 2, (height() - 13) / 2));
        painter.setPen(ink);
        painter.drawRect(0, 0, 14, 12);
        painter.setBrush(m_action->isChecked() ? QBrush(ink) : QBrush());
        painter.drawRect(m_part);
    }

private:
    QAction* m_action;
    QRect m_part;
};

/// Null unless the page shows one pane above another.
QSplitter* halvesOf(const QWidget& page)
{
    for (auto* splitter : page.findChildren<QSplitter*>()) {
        if (splitter->orientation() == Qt::Vertical && splitter->count() == 2 && splitter->isVisibleTo(&page))
            return splitter;
    }
    return nullptr;
}

} // namespace

PaneFolds::PaneFolds(Library& library, Places& places, QWidget& modelList, QWidget& details)
    : m_library(library)
    , m_places(places)
    , m_modelList(modelList)
    , m_details(details)
    , m_folded(preferences::foldedPanes())
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 2, 0, 0);
    layout->setSpacing(0);
    for (const auto pane : {Left, Upper, Lower, Right}) {
        const auto& control = foldControls.at(pane);
        auto* action = m_actions.at(pane) = new QAction(toQt(control.name), this);
        action->setShortcut(control.key);
        action->setCheckable(true);
        connect(action, &QAction::triggered, this, [this, pane](bool isOpen) { setFolded(pane, !isOpen); });
        layout->addWidget(new FoldButton(action, control));
    }
    connect(&library, &Library::changed, this, &PaneFolds::apply);
    apply();
}

QString PaneFolds::settingOf(Pane pane) const
{
    const auto name = toQt(foldControls.at(pane).name);
    return pane == Left || pane == Right ? name : toQt(viewName(m_library.workspace().currentView)) + u' ' + name;
}

bool PaneFolds::isFolded(Pane pane) const
{
    return m_folded.contains(settingOf(pane));
}

void PaneFolds::setFolded(Pane pane, bool isFolded)
{
    m_folded.removeAll(settingOf(pane));
    // One half of a page always stays.
    if (pane == Upper || pane == Lower)
        m_folded.removeAll(settingOf(pane == Upper ? Lower : Upper));
    if (isFolded)
        m_folded.append(settingOf(pane));
    preferences::setFoldedPanes(m_folded);
    apply();
}

void PaneFolds::apply()
{
    const auto& workspace = m_library.workspace();
    applyToSide(Left, m_modelList,
                !workspace.models.empty() || !m_library.results().empty() || !workspace.boards.empty());
    applyToSide(Right, m_details, m_library.model(workspace.selectedModel).has_value());
    applyToHalves();
}

void PaneFolds::applyToSide(Pane pane, QWidget& widget, bool hasContent)
{
    const bool isOpen = hasContent && !isFolded(pane);
    m_actions.at(pane)->setEnabled(hasContent);
    m_actions.at(pane)->setChecked(isOpen);
    widget.setVisible(isOpen);
}

void PaneFolds::applyToHalves()
{
    auto* splitter = halvesOf(m_places.currentView());
    const bool hasBoth = splitter && !splitter->widget(0)->isHidden() && !splitter->widget(1)->isHidden();
    for (const auto pane : {Upper, Lower}) {
        const bool isOpen = !hasBoth || !isFolded(pane);
        m_actions.at(pane)->setEnabled(hasBoth);
        m_actions.at(pane)->setChecked(hasBoth && isOpen);
        if (!splitter)
            continue;
        // A view shows and hides its halves itself, so a folded one only loses its height and its place in Tab's round.
        auto* half = splitter->widget(pane == Upper ? 0 : 1);
        half->setMaximumHeight(isOpen ? QWIDGETSIZE_MAX : 0);
        half->setEnabled(isOpen);
    }
}

} // namespace npuscope
