#include "ui/widgets/number_box.h"

#include <QWheelEvent>

namespace npuscope {

NumberBox::NumberBox(const char* name, double least, double most, int decimals, const char* suffix)
{
    setObjectName(QString::fromUtf8(name));
    setAccessibleName(objectName());
    setLocale(QLocale::c());
    setDecimals(decimals);
    setRange(least, most);
    setSuffix(QString::fromUtf8(suffix));
    setFocusPolicy(Qt::StrongFocus);
}

QString NumberBox::textFromValue(double value) const
{
    return QString::number(value, 'g', 10);
}

QValidator::State NumberBox::validate(QString& text, int& position) const
{
    if (decimals() > 0)
        text.replace(u',', u'.');
    return QDoubleSpinBox::validate(text, position);
}

void NumberBox::wheelEvent(QWheelEvent* event)
{
    if (hasFocus())
        QDoubleSpinBox::wheelEvent(event);
    else
        event->ignore();
}

} // namespace npuscope
