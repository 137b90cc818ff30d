// The graph view's keys and mouse.

#include "ui/widgets/graph_view.h"

#include <QApplication>
#include <QKeyEvent>
#include <QMenu>

#include <algorithm>
#include <cmath>

namespace npuscope {
namespace {

constexpr double graphZoomStep = 1.25;
/// Of the view's width or height.
constexpr double graphPanStep = 0.15;
constexpr double anglePerNotch = 120;

} // namespace

int GraphView::cardAt(const QPointF& position) const
{
    if (!m_layout || !QRectF(m_room).contains(position))
        return -1;
    const auto point = m_camera.toScene(position - m_room.topLeft());
    const auto& cards = m_layout->scene.cards;
    const auto card = std::ranges::find_if(cards, [&](const SceneBox& box) { return toQt(box.rect).contains(point); });
    return card == cards.end() ? -1 : card->index;
}

std::string GraphView::tooltipAt(const QPointF& position) const
{
    if (const int index = cardAt(position); index >= 0) {
        const auto& card = m_layout->graph.cards[index];
        return cardTooltip(*m_chart, card) + (card.kind == GraphCard::Kind::Block ? "\nDouble-click to open it." : "");
    }
    if (!m_layout || !QRectF(m_room).contains(position))
        return {};
    for (const auto& group : m_layout->scene.groups) {
        if (toQt(group.rect).contains(m_camera.toScene(position - m_room.topLeft())))
            return m_chart->groups[group.index].tooltip;
    }
    return {};
}

void GraphView::moveCamera(const std::function<void()>& move)
{
    move();
    m_keepsPlace = true;
    update();
}

void GraphView::zoomToSelection()
{
    if (const auto cards = selectedCards(); !cards.empty())
        m_camera.show(boundsOf(cards), 0, 1.5);
}

void GraphView::escape()
{
    if (!m_pattern.pattern().isEmpty())
        emit searchDismissed();
    else if (!selectedCards().empty())
        pickCard(-1);
    else
        m_camera.showAll();
}

void GraphView::keyPressEvent(QKeyEvent* event)
{
    const auto anchor =
        (underMouse() && QRectF(m_room).contains(m_pointer) ? m_pointer : QRectF(m_room).center()) - m_room.topLeft();
    const bool withAlt = event->modifiers().testFlag(Qt::AltModifier);
    const int direction = event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1;
    const QPointF across(graphPanStep * m_room.width(), 0);
    const QPointF down(0, graphPanStep * m_room.height());
    const std::vector<std::pair<std::vector<int>, std::function<void()>>> bindings{
        {{Qt::Key_W, Qt::Key_Plus, Qt::Key_Equal}, [&] { m_camera.zoom(graphZoomStep, anchor); }},
        {{Qt::Key_S, Qt::Key_Minus}, [&] { m_camera.zoom(1 / graphZoomStep, anchor); }},
        {{Qt::Key_A}, [&] { m_camera.pan(across); }},
        {{Qt::Key_D}, [&] { m_camera.pan(-across); }},
        {{Qt::Key_Q, Qt::Key_PageUp}, [&] { m_camera.pan(down); }},
        {{Qt::Key_E, Qt::Key_PageDown}, [&] { m_camera.pan(-down); }},
        {{Qt::Key_0}, [&] { m_camera.showAll(); }},
        {{Qt::Key_F}, [&] { zoomToSelection(); }},
        {{Qt::Key_H}, [&] { selectNextHeaviest(direction); }},
        {{Qt::Key_Space}, [&] { toggleFold(); }},
        {{Qt::Key_Escape}, [&] { escape(); }},
        {{Qt::Key_Left, Qt::Key_Comma}, [&] { withAlt ? m_camera.back() : moveSelection(-1, 0); }},
        {{Qt::Key_Right, Qt::Key_Period}, [&] { withAlt ? m_camera.forward() : moveSelection(1, 0); }},
        {{Qt::Key_Up}, [&] { moveSelection(0, -1); }},
        {{Qt::Key_Down}, [&] { moveSelection(0, 1); }},
        {{Qt::Key_Return, Qt::Key_Enter}, [&] { selectNextMatch(direction); }},
        {{Qt::Key_1, Qt::Key_2}, [&] { setFolded(event->key() == Qt::Key_1); }},
    };
    const auto binding = std::ranges::find_if(
        bindings, [&](const auto& entry) { return std::ranges::count(entry.first, event->key()) > 0; });
    if (!m_layout || binding == bindings.end() || event->modifiers().testFlag(Qt::ControlModifier))
        FigureView::keyPressEvent(event);
    else
        moveCamera(binding->second);
}

void GraphView::wheelEvent(QWheelEvent* event)
{
    const auto notches = QPointF(event->angleDelta()) / anglePerNotch;
    const double step = graphPanStep * m_room.height();
    moveCamera([&] {
        if (event->modifiers().testFlag(Qt::ControlModifier))
            m_camera.zoom(std::pow(graphZoomStep, notches.y()), event->position() - m_room.topLeft());
        else if (m_camera.showsFullHeight() || event->modifiers().testFlag(Qt::ShiftModifier))
            m_camera.pan({(notches.x() + notches.y()) * step, 0});
        else
            m_camera.pan(notches * step);
    });
}

void GraphView::mousePressEvent(QMouseEvent* event)
{
    m_pressed = m_pointer = event->position();
    m_hasMoved = false;
    if (event->button() == Qt::BackButton) {
        moveCamera([&] { m_camera.back(); });
    } else if (event->button() == Qt::ForwardButton) {
        moveCamera([&] { m_camera.forward(); });
    } else if (event->button() == Qt::LeftButton && mapRect().contains(m_pressed.toPoint())) {
        m_drag = Drag::Map;
        m_hasMoved = true;
        mouseMoveEvent(event);
    } else {
        m_drag = Drag::Pan;
    }
}

void GraphView::mouseMoveEvent(QMouseEvent* event)
{
    const auto point = event->position();
    m_hasMoved |= m_drag != Drag::None && (point - m_pressed).manhattanLength() >= QApplication::startDragDistance();
    if (m_drag == Drag::None || !m_hasMoved || !m_layout) {
        m_pointer = m_drag == Drag::None ? point : m_pointer;
        if (const int card = cardAt(point); std::exchange(m_hovered, card) != card)
            update();
        return;
    }
    moveCamera([&] {
        if (m_drag == Drag::Pan)
            m_camera.pan(point - m_pointer);
        else if (const QRectF map = mapRect(); !map.isEmpty())
            m_camera.centreOn({(point.x() - map.left()) / map.width() * m_layout->scene.width,
                               (point.y() - map.top()) / map.height() * m_layout->scene.height},
                              m_camera.scale());
    });
    m_pointer = point;
}

void GraphView::mouseReleaseEvent(QMouseEvent* event)
{
    if (std::exchange(m_drag, Drag::None) == Drag::None || m_hasMoved)
        return;
    // A click must not move the card from under the pointer, or a double click would miss it.
    const int card = cardAt(event->position());
    if (m_layout && (card >= 0 || event->button() == Qt::LeftButton)) {
        const auto camera = m_camera;
        pickCard(card);
        m_camera = camera;
    }
    if (event->button() == Qt::RightButton)
        showMenu(event->globalPosition().toPoint());
}

void GraphView::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (event->button() != Qt::LeftButton || !m_layout || mapRect().contains(event->position().toPoint())) {
        mousePressEvent(event);
        return;
    }
    const int card = cardAt(event->position());
    pickCard(card);
    moveCamera([&] {
        if (card < 0)
            m_camera.showAll();
        else if (m_blockItem >= 0)
            toggleFold();
        else
            zoomToSelection();
    });
}

void GraphView::showMenu(const QPoint& globalPosition)
{
    if (!m_layout)
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const int item = m_marked.empty() ? m_blockItem : m_marked.front();
    const auto holdsItem = [&](const GraphBlock& block) {
        return item >= 0 && block.first <= m_chart->stepOf[item] && m_chart->stepOf[item] < block.end;
    };
    if (std::ranges::any_of(m_chart->blocks, holdsItem))
        menu->addAction(std::ranges::any_of(m_folded, holdsItem) ? QStringLiteral("Open Block\tSpace")
                                                                 : QStringLiteral("Fold Block\tSpace"),
                        this, &GraphView::toggleFold);
    if (m_folded != m_chart->blocks)
        menu->addAction(QStringLiteral("Fold All Blocks\t1"), this, [this] { setFolded(true); });
    if (canFold() && hasFoldedBlocks())
        menu->addAction(QStringLiteral("Open All Blocks\t2"), this, [this] { setFolded(false); });
    menu->addSeparator();
    menu->addAction(QStringLiteral("Copy Chart"), this, &FigureView::copyImage);
    menu->addAction(QStringLiteral("Export Chart…"), this, &FigureView::exportRequested);
    menu->popup(globalPosition);
}

/// The right button pans, so its menu waits for a release without movement.
void GraphView::contextMenuEvent(QContextMenuEvent* event)
{
    if (event->reason() != QContextMenuEvent::Mouse)
        showMenu(event->globalPos());
}

void GraphView::leaveEvent(QEvent*)
{
    m_hovered = -1;
    update();
}

} // namespace npuscope
