#pragma once

#include <QDoubleSpinBox>

namespace npuscope {

/// A spin box that shows no needless zeros, takes a decimal point or comma in any locale, and ignores the wheel
/// until it has the focus.
class NumberBox : public QDoubleSpinBox {
public:
    NumberBox(const char* name, double least, double most, int decimals, const char* suffix = "");

protected:
    QString textFromValue(double value) const override;
    QValidator::State validate(QString& text, int& position) const override;
    void wheelEvent(QWheelEvent* event) override;
};

} // namespace npuscope
