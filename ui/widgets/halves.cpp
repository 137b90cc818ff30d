#include "ui/widgets/halves.h"

#include <QEvent>

#include <algorithm>

namespace npuscope {

Halves::Halves(QWidget* upper, QWidget* lower)
    : QSplitter(Qt::Vertical)
{
    setHandleWidth(8);
    setChildrenCollapsible(false);
    for (auto* half : {upper, lower}) {
        addWidget(half);
        half->installEventFilter(this);
    }
    handle(1)->setEnabled(false);
}

void Halves::setSnug(Snug half)
{
    m_snug = half;
    shareHeight();
}

void Halves::shareHeight()
{
    const int whole = height() - handleWidth();
    int upper = whole / 2;
    if (m_snug == Snug::Upper)
        upper = widget(0)->sizeHint().height();
    else if (m_snug == Snug::Lower)
        upper = whole - widget(1)->sizeHint().height();
    setSizes({std::max(1, upper), std::max(1, whole - upper)});
}

bool Halves::event(QEvent* event)
{
    const bool isHandled = QSplitter::event(event);
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Resize)
        shareHeight();
    return isHandled;
}

/// A folded half is disabled.
bool Halves::isEitherFolded() const
{
    return !widget(0)->isEnabledTo(this) || !widget(1)->isEnabledTo(this);
}

bool Halves::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() == QEvent::EnabledChange)
        emit foldChanged();
    return QSplitter::eventFilter(watched, event);
}

} // namespace npuscope
