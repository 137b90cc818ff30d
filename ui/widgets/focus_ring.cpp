#include "ui/widgets/focus_ring.h"

#include "ui/widgets/appearance.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QPainter>
#include <QPointer>
#include <QPushButton>
#include <QScrollArea>
#include <QTabBar>

#include <memory>

namespace npuscope {
namespace {

/// Lies over the edge of its parent.
class FocusRing : public QWidget {
public:
    explicit FocusRing(QWidget* parent)
        : QWidget(parent)
    {
        setAttribute(Qt::WA_TransparentForMouseEvents);
        parent->installEventFilter(this);
        fit();
        show();
    }

protected:
    bool eventFilter(QObject*, QEvent* event) override
    {
        if (event->type() == QEvent::Resize)
            fit();
        return false;
    }

    void paintEvent(QPaintEvent*) override { QPainter(this).fillRect(rect(), currentTheme().accent); }

private:
    void fit()
    {
        setGeometry(parentWidget()->rect());
        setMask(QRegion(rect()) - rect().adjusted(1, 1, -1, -1));
    }
};

/// Qt does this only when the focus moves within the scroll area, not when it comes from outside.
void scrollToFocus(QWidget* focused)
{
    for (auto* outer = focused->parentWidget(); outer; outer = outer->parentWidget()) {
        if (auto* area = qobject_cast<QScrollArea*>(outer); area && focused->visibleRegion().isEmpty())
            area->ensureWidgetVisible(focused);
    }
}

bool marksOwnFocus(const QWidget* widget)
{
    return qobject_cast<const QPushButton*>(widget) || qobject_cast<const QComboBox*>(widget)
        || qobject_cast<const QLineEdit*>(widget) || qobject_cast<const QAbstractSpinBox*>(widget)
        || qobject_cast<const QTabBar*>(widget);
}

} // namespace

void showKeyboardFocus()
{
    QObject::connect(qApp, &QApplication::focusChanged, qApp,
                     [ring = std::make_shared<QPointer<QWidget>>()](QWidget*, QWidget* focused) {
                         if (*ring) {
                             (*ring)->hide();
                             (*ring)->deleteLater();
                         }
                         if (focused)
                             scrollToFocus(focused);
                         const bool needsRing = focused && !focused->isWindow() && !marksOwnFocus(focused)
                             && focused->window()->testAttribute(Qt::WA_KeyboardFocusChange);
                         *ring = needsRing ? new FocusRing(focused) : nullptr;
                     });
}

} // namespace npuscope
